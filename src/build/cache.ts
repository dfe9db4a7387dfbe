// Entries under node_modules/.cache. One that is missing, damaged or cannot be written is a miss.
import { join } from "node:path";
import { digest, readText, statOf, upFrom, writeAtomically } from "./disk.ts";

export class Cache<Value> {
  readonly #folder: string | undefined;

  /** A project with no node_modules gets none made for it, and so has no cache. */
  constructor(root: string, kind: string) {
    const modules = upFrom(root)
      .map((folder) => join(folder, "node_modules"))
      .find((path) => statOf(path));
    this.#folder = modules && join(modules, ".cache", "mcpgen", kind);
  }

  #fileOf(key: string): string | undefined {
    return this.#folder && join(this.#folder, digest(key));
  }

  get(key: string): Value | undefined {
    const file = this.#fileOf(key);
    try {
      const [checksum, json = ""] = ((file && readText(file)) ?? "").split("\n");
      return checksum === digest(key + json) ? (JSON.parse(json) as Value) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: Value): void {
    const file = this.#fileOf(key);
    const json = JSON.stringify(value);
    try {
      if (file) writeAtomically(file, `${digest(key + json)}\n${json}`);
    } catch {
      // A read-only or full disk only costs time.
    }
  }
}
