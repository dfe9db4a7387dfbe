import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Builder } from "../../src/build/build.ts";
import { loadConfig } from "../../src/build/config.ts";

/** A class with one tool, which gives back that answer. */
export function toolFile(name, { answer = "1", comment = "Gives a number." } = {}) {
  return `export class ${name[0].toUpperCase()}${name.slice(1)} {
  /**
   * ${comment}
   * @tool read
   */
  ${name}(): number {
    return ${answer};
  }
}
`;
}

// One builder parses the standard library once for a whole test file.
const builder = new Builder();

export async function buildIn(root, flags) {
  return builder.build(await loadConfig(root, flags));
}

/** The text of each file below a folder, by its path from there. */
export function filesIn(folder) {
  const paths = globSync("**/*.*", { cwd: folder }).sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

export function toolNames(root, out = "src/generated") {
  const { tools } = JSON.parse(readFileSync(join(root, out, "manifest.json"), "utf8"));
  return tools.map(({ name }) => name).sort();
}

export function codesOf({ diagnostics }) {
  return diagnostics.map(({ code }) => code);
}
