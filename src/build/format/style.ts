// Finds the user's Prettier options, and the files that they depend on.
import { once } from "node:events";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import type { Options } from "prettier";
import { readText, statOf, upFrom } from "../disk.ts";

/** By the path of a generated file. */
export type Styles = Readonly<Record<string, Options>>;

const codeEndings = ["js", "mjs", "cjs", "ts", "mts", "cts"];
const configNames = [
  ".editorconfig",
  "package.json",
  "package.yaml",
  ".prettierrc",
  ...["json", "json5", "yml", "yaml", "toml", ...codeEndings].map((end) => `.prettierrc.${end}`),
  ...codeEndings.map((end) => `prettier.config.${end}`),
];

/** The options that shape the text. Plug-ins, parsers, ranges and pragmas are left out. */
const layoutOptions = new Set([
  "arrowParens",
  "bracketSpacing",
  "endOfLine",
  "experimentalOperatorPosition",
  "experimentalTernaries",
  "objectWrap",
  "printWidth",
  "quoteProps",
  "semi",
  "singleQuote",
  "tabWidth",
  "trailingComma",
  "useTabs",
]);

/** Every path where Prettier would look for the options of these files. */
export function styleSources(files: readonly string[]): string[] {
  const folders = new Set(files.flatMap((file) => [...upFrom(dirname(file))]));
  return [...folders].flatMap((folder) => configNames.map((name) => join(folder, name)));
}

function isCode(source: string): boolean {
  return /\.[cm]?[jt]s$/.test(source);
}

function namesSharedConfig(packageJson: string): boolean {
  try {
    return typeof (JSON.parse(packageJson) as { prettier?: unknown }).prettier === "string";
  } catch {
    // Prettier passes over such a file too.
    return false;
  }
}

/** Whether a config takes options from somewhere else, so that its own text does not settle them. */
export function reachesOut(source: string): boolean {
  const text = statOf(source)?.isFile() ? readText(source) : undefined;
  const name = basename(source);
  if (!text || name === ".editorconfig") return false;
  if (name === "package.json") return namesSharedConfig(text);
  if (name === "package.yaml") return text.includes("prettier");
  if (!isCode(source)) return !/^\s*(\{|["']?\w+["']?\s*[:=])/m.test(text);
  const code = text.replaceAll(/import(\(|[^"'\n]*from )["']prettier["']/g, "");
  return /\b(import|require|from|process)\b|(default|=)\s*["']/.test(code);
}

/** Node would remember a config that is a module, and let it print. A fresh thread does neither. */
async function resolveInThread(files: readonly string[]): Promise<(Options | null)[]> {
  const { Worker } = await import("node:worker_threads");
  const program = `
    const { parentPort, workerData: { prettier, files } } = process.getBuiltinModule("node:worker_threads");
    import(prettier)
      .then(({ resolveConfig }) => Promise.all(files.map((file) => resolveConfig(file, { editorconfig: true }))))
      .then((all) => parentPort.postMessage(JSON.stringify(all.map((each) => ({ ...each, plugins: [] })))));`;
  const { pathToFileURL } = await import("node:url");
  const prettier = pathToFileURL(createRequire(import.meta.url).resolve("prettier/index.mjs")).href;
  const workerData = { prettier, files };
  const worker = new Worker(program, { eval: true, workerData, stdout: true, stderr: true });
  try {
    const [json] = (await once(worker, "message")) as [string];
    return JSON.parse(json) as Options[];
  } finally {
    await worker.terminate();
  }
}

async function resolveHere(files: readonly string[]): Promise<(Options | null)[]> {
  const { clearConfigCache, resolveConfig } = await import("prettier");
  await clearConfigCache();
  return Promise.all(files.map((file) => resolveConfig(file, { editorconfig: true })));
}

export async function resolveStyles(files: readonly string[]): Promise<Styles> {
  const present = styleSources(files).filter(
    (source) =>
      statOf(source)?.isFile() &&
      (basename(source) !== "package.json" || readText(source)?.includes('"prettier"')),
  );
  const needsThread = present.some((source) => isCode(source) || reachesOut(source));
  const resolve = needsThread ? resolveInThread : resolveHere;
  const resolved = present.length === 0 ? [] : await resolve(files);
  return Object.fromEntries(
    files.map((file, index) => {
      const options = Object.entries(resolved[index] ?? {});
      return [file, Object.fromEntries(options.filter(([key]) => layoutOptions.has(key)))];
    }),
  );
}
