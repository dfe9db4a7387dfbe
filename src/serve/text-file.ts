// Importing a built-in module as ESM evaluates all of its lazy exports, which slows start-up.
const { readFileSync } = process.getBuiltinModule("node:fs");

/** A file's text, less any BOM. */
export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}
