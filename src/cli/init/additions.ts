// What an existing project lacks. Each function gives the file's new text and words for each edit.
import { parseJsonc, setJsonc } from "../editing/jsonc.ts";
import { appendLines } from "../editing/text.ts";
import type { PackageFile } from "../project/files.ts";

export interface Edited {
  readonly text: string;
  readonly added: readonly string[];
}

export function addScripts(source: string): Edited {
  const { scripts = {} }: PackageFile = parseJsonc(source);
  const runs = (script: string | undefined, command: string): boolean =>
    new RegExp(String.raw`\b${command}\b(?![^&|;]*--(check|watch))`).test(script ?? "");

  const wanted = new Map<string, string>();
  const { prebuild, build } = scripts;
  if (!runs(prebuild, "mcpgen build") && !runs(build, "mcpgen build")) {
    wanted.set("prebuild", prebuild ? `${prebuild} && mcpgen build` : "mcpgen build");
  }
  for (const [name, command] of [
    ["dev", "mcpgen dev"],
    ["start", "mcpgen serve"],
  ] as const) {
    const free = [name, `mcp:${name}`].find((each) => !Object.hasOwn(scripts, each));
    if (free && !Object.values(scripts).some((it) => runs(it, command))) wanted.set(free, command);
  }

  let text = source;
  for (const [name, script] of wanted) text = setJsonc(text, ["scripts", name], script);
  return { text, added: [...wanted].map(([name, script]) => `the script ${name}: ${script}`) };
}

/** Adds each path that no line names. */
export function addIgnores(source: string, paths: readonly string[]): Edited {
  const bare = (line: string): string => line.trim().replaceAll(/^(\*\*)?\/|[/*]$/g, "");
  const present = new Set(source.split("\n").map(bare));
  const added = paths.filter((path) => !present.has(bare(path)));
  return { text: added.length > 0 ? appendLines(source, added) : source, added };
}
