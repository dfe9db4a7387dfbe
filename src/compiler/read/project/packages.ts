import { posix } from "node:path";
import { ts } from "../typescript.ts";
import type { Disk } from "./disk.ts";

interface Package {
  readonly folder: string;
  readonly name?: unknown;
  readonly type?: unknown;
}

/** Finds the package.json that governs a file. */
export class Packages {
  readonly #disk: Disk;
  readonly #byFolder = new Map<string, Package | undefined>();

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  nearest(file: string): Package | undefined {
    const folder = posix.dirname(file);
    if (folder === file) return undefined;
    return this.#byFolder.getOrInsertComputed(folder, () => {
      const path = posix.join(folder, "package.json");
      const text = this.#disk.readFile(path);
      if (text === undefined) return this.nearest(folder);
      const { name, type } = (ts.parseConfigFileTextToJson(path, text).config ?? {}) as Package;
      return { folder, name, type };
    });
  }

  /** The package that holds a file. A package.json with no name only sets `type`. */
  holding(file: string): Package | undefined {
    const found = this.nearest(file);
    return found && found.name === undefined ? this.holding(found.folder) : found;
  }

  /** Part of mcpgen's library. The examples inside its package are users' code. */
  isMcpgen(file: string): boolean {
    const found = this.holding(file);
    return found?.name === "mcpgen" && /^\/(src|dist)\//.test(file.slice(found.folder.length));
  }
}
