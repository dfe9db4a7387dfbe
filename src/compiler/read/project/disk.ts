import { type Dirent, existsSync, readdirSync } from "node:fs";
import type { Inputs } from "../../model/compilation.ts";
import { matchFiles, ts } from "../typescript.ts";

/** The file system as one compilation sees it. Whatever is asked of it is recorded as an input. */
export interface Disk extends ts.ParseConfigHost {
  readonly inputs: Inputs;
  readonly fileExists: (path: string) => boolean;
  readonly directoryExists: (path: string) => boolean;
  readonly readDirectory: (...query: Parameters<ts.ParseConfigHost["readDirectory"]>) => string[];
}

export function openDisk(): Disk {
  const { useCaseSensitiveFileNames } = ts.sys;
  const files = new Map<string, string>();
  const missing = new Set<string>();
  const folders = new Set<string>();
  const listings = new Map<string, Listing>();

  function readFile(path: string): string | undefined {
    if (files.has(path) || missing.has(path)) return files.get(path);
    const text = ts.sys.readFile(path);
    if (text !== undefined) files.set(path, text);
    else if (!existsSync(path)) missing.add(path);
    return text;
  }

  function directoryExists(path: string): boolean {
    const exists = ts.sys.directoryExists(path);
    if (!exists && !existsSync(path)) missing.add(path);
    return exists;
  }

  function list(folder: string): Listing {
    return listings.getOrInsertComputed(folder, () => {
      const listing: Listing = { files: [], directories: [] };
      if (!directoryExists(folder)) return listing;
      folders.add(folder);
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

  const realpath = (path: string): string => ts.sys.realpath?.(path) ?? path;

  return {
    inputs: { files, missing, folders },
    useCaseSensitiveFileNames,
    readFile,
    // It reads the file, so that its removal is a change of the inputs too.
    fileExists: (path) => readFile(path) !== undefined,
    directoryExists,
    realpath,
    getDirectories: (path) => list(path).directories,
    readDirectory: (root, extensions, excludes, includes, depth) =>
      matchFiles(
        root,
        extensions,
        excludes,
        includes,
        useCaseSensitiveFileNames,
        root,
        depth,
        list,
        realpath,
        directoryExists,
      ),
  };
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
