import { type Dirent, readdirSync } from "node:fs";
import type { Inputs } from "../../model/compilation.ts";
import { matchFiles, ts } from "../typescript.ts";

/** The file system as one compilation sees it. Whatever is asked of it is recorded as an input. */
export class Disk implements ts.ParseConfigHost {
  readonly inputs = {
    files: new Map<string, string>(),
    missing: new Set<string>(),
    folders: new Set<string>(),
  } satisfies Inputs;

  readonly useCaseSensitiveFileNames = ts.sys.useCaseSensitiveFileNames;
  readonly #listings = new Map<string, Listing>();

  readonly readFile = (path: string): string | undefined => {
    const { files, missing } = this.inputs;
    if (files.has(path) || missing.has(path)) return files.get(path);
    const text = ts.sys.readFile(path);
    if (text === undefined) missing.add(path);
    else files.set(path, text);
    return text;
  };

  /** Reads the file, so that its removal is a change of the inputs too. */
  readonly fileExists = (path: string): boolean => this.readFile(path) !== undefined;

  readonly directoryExists = (path: string): boolean => {
    const exists = ts.sys.directoryExists(path);
    if (!exists && !ts.sys.fileExists(path)) this.inputs.missing.add(path);
    return exists;
  };

  readonly realpath = (path: string): string => ts.sys.realpath?.(path) ?? path;

  readonly getDirectories = (path: string): string[] => this.#list(path).directories;

  readonly readDirectory = (
    root: string,
    extensions: readonly string[],
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    depth?: number,
  ): string[] =>
    matchFiles(
      root,
      extensions,
      excludes,
      includes,
      this.useCaseSensitiveFileNames,
      root,
      depth,
      (path) => this.#list(path),
      this.realpath,
      this.directoryExists,
    );

  #list(folder: string): Listing {
    return this.#listings.getOrInsertComputed(folder, () => {
      const listing: Listing = { files: [], directories: [] };
      if (!this.directoryExists(folder)) return listing;
      this.inputs.folders.add(folder);
      for (const entry of entriesOf(folder)) {
        const path = `${folder}/${entry.name}`;
        const isFolder = entry.isSymbolicLink()
          ? ts.sys.directoryExists(path)
          : entry.isDirectory();
        listing[isFolder ? "directories" : "files"].push(entry.name);
      }
      return listing;
    });
  }
}

/** Like tsc, we pass over a folder that we may not read, such as a database's volume. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

interface Listing {
  readonly files: string[];
  readonly directories: string[];
}
