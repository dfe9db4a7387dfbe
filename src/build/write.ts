// Brings a server's folder in line with its generated files, and touches nothing else there.
import { dirname, join } from "node:path";
import { generatedMark } from "../compiler/model/compilation.ts";
import { entriesOf, fs, readText, statOf, writeAtomically } from "./disk.ts";

export const manifestName = "manifest.json";

export type Change =
  | { readonly kind: "missing" | "stale"; readonly path: string; readonly text: string }
  | { readonly kind: "left over"; readonly path: string };

/** The mark may follow the start of a merge conflict. */
const marked = new RegExp(String.raw`^\s*(<{7}.*\s+)?${RegExp.escape(generatedMark)}`);

export function isMarked(path: string, text: string): boolean {
  return path.endsWith(".json") ? /"generator":\s*"mcpgen"/.test(text) : marked.test(text);
}

/** Whether writing here would destroy something of the user's. */
export function isInTheWay(path: string): boolean {
  if (statOf(path)?.isDirectory()) return true;
  const text = readText(path) ?? "";
  return text.trim() !== "" && !isMarked(path, text);
}

/** A server's folder, and each below its `services`. */
export function outputFolders(out: string): string[] {
  const below = (folder: string): string[] => [
    folder,
    ...entriesOf(folder).flatMap((entry) =>
      entry.isDirectory() ? below(join(folder, entry.name)) : [],
    ),
  ];
  return [out, ...below(join(out, "services"))];
}

/** The TypeScript files that are now in a server's folders, whoever wrote them. */
export function presentFiles(out: string): string[] {
  return outputFolders(out).flatMap((folder) =>
    entriesOf(folder)
      .filter((entry) => entry.isFile() && /\.[cm]?ts$/.test(entry.name))
      .map(({ name }) => join(folder, name)),
  );
}

/** How the folders differ from the wanted text of each path. */
export function findChanges(
  outs: readonly string[],
  wanted: ReadonlyMap<string, string>,
): Change[] {
  const leftOver = outs
    .flatMap(presentFiles)
    .filter((path) => !wanted.has(path) && isMarked(path, readText(path) ?? ""));
  // Where names ignore case, a left-over file may be the very one that a wanted path finds.
  const doomed = new Set(leftOver.map((path) => path.toLowerCase()));
  const changes = leftOver.map((path): Change => ({ kind: "left over", path }));
  for (const [path, text] of wanted) {
    const present = doomed.has(path.toLowerCase()) ? undefined : readText(path);
    if (present !== text) changes.push({ kind: present ? "stale" : "missing", path, text });
  }
  return changes;
}

/** Git may check files out with CRLF, which is no drift. */
export function isDrift(change: Change): boolean {
  return change.kind !== "stale" || readText(change.path)?.replaceAll("\r\n", "\n") !== change.text;
}

export function applyChanges(changes: readonly Change[]): void {
  for (const change of changes) {
    if (change.kind === "left over") remove(change.path);
    else writeAtomically(change.path, change.text);
  }
}

/** Takes the folders that it leaves empty with it. */
function remove(path: string): void {
  fs.rmSync(path, { force: true });
  for (let folder = dirname(path); entriesOf(folder).length === 0; folder = dirname(folder)) {
    fs.rmdirSync(folder);
  }
}
