// TypeScript's own declarations. Half of the ES libs is about a few globals that most projects
// never name, so those stand in files of their own, which a program loads only if it names them.
import { posix } from "node:path";
import { getLibFiles } from "../typescript.ts";

export const libFolder = "/node_modules/typescript/lib";

/** Each pattern matches the names that its file declares, and any member that leads to them. */
const rareLibs = new Map([
  [
    "lib.rare.arrays.d.ts",
    /(?:Int|Float|BigInt|BigUint)\d+Array|Uint(?:8Clamped|16|32)Array|Atomics/,
  ],
  ["lib.rare.intl.d.ts", /Intl|Temporal/],
]);

export const rareLibNames = [...rareLibs.keys()];

const libs = splitLibs();

// Lets a tool take a signal without the platform's types. As a value, its functions are refused.
libs.set(
  "lib.signal.d.ts",
  "interface AbortSignal { throwIfAborted(): void; readonly onabort: () => void }",
);

export function isLib(path: string): boolean {
  return path === `${libFolder}/${posix.basename(path)}` && libs.has(posix.basename(path));
}

/** @param isNamed - Whether a pattern occurs in the rest of the program. */
export function libText(path: string, isNamed: (names: RegExp) => boolean): string | undefined {
  const name = posix.basename(path);
  const names = rareLibs.get(name);
  return names && !isNamed(names) ? undefined : libs.get(name);
}

function splitLibs(): Map<string, string> {
  const texts = new Map(getLibFiles().map(({ fileName, text }) => [fileName, text]));
  // From the oldest to the newest, which settles the order of overloads.
  const esLibs = ["lib.es5.d.ts", ...texts.keys().filter((name) => /^lib\.es(20|next)/.test(name))];
  for (const [rare, names] of rareLibs) {
    const start = new RegExp(`(?=(?:interface|declare var|declare namespace) (?:${names.source}))`);
    let moved = "";
    for (const name of esLibs) {
      const [kept = "", ...parts] = `\n${texts.get(name)}`.split(start);
      const ends = parts.map(endOfStatement);
      moved += parts.map((part, index) => part.slice(0, ends[index])).join("");
      texts.set(name, kept + parts.map((part, index) => part.slice(ends[index])).join(""));
    }
    texts.set(rare, moved);
  }
  return texts;
}

/** ts-morph's libs have no comments, so braces are all that there is to count. */
function endOfStatement(text: string): number {
  if (text.startsWith("declare var")) return text.indexOf(";") + 1;
  let depth = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (depth === 0) return index + 1;
  }
  return text.length;
}
