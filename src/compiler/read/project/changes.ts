// Tells which files of a program mean just what they meant in the one before it.
import { ts } from "../typescript.ts";

/** A program's files, each with the paths that its imports resolved to. */
export type FileGraph = ReadonlyMap<
  string,
  { readonly file: ts.SourceFile; readonly imports: readonly string[] }
>;

/**
 * The files that changed, or that import one that did, at any depth. It is `everything` where one
 * of them can affect files that do not import it.
 */
export function affectedFiles(
  before: FileGraph,
  now: FileGraph,
): ReadonlySet<string> | "everything" {
  const affected = new Set(
    [...before.keys(), ...now.keys()].filter((path) => {
      const [old, current] = [before.get(path), now.get(path)];
      return old?.file !== current?.file || old?.imports.join() !== current?.imports.join();
    }),
  );
  const importers = new Map<string, string[]>();
  for (const [path, { imports }] of now) {
    for (const imported of imports) importers.getOrInsert(imported, []).push(path);
  }
  for (const path of affected) {
    if ([before.get(path), now.get(path)].some((each) => each && isFarReaching(each.file)))
      return "everything";
    importers.get(path)?.forEach((importer) => affected.add(importer));
  }
  return affected;
}

/** Globals, augmentations and providers all reach files that never name them. */
function isFarReaching(file: ts.SourceFile): boolean {
  return (
    !ts.isExternalModule(file) ||
    /@provide|\bdeclare\s+(global|module)\b|\bas\s+namespace\b/.test(file.text)
  );
}
