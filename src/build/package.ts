// Where mcpgen's own files are, whether it runs from src/ or from dist/.
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { fs } from "./disk.ts";

const packageFile = findPackageJSON(import.meta.url) as string;

export const packageRoot = dirname(packageFile);

export const runsFromSource = import.meta.filename.endsWith(".ts");

export const codeFolder = join(packageRoot, runsFromSource ? "src" : "dist");

/** The file of a module that is an entry of the bundle, such as `bin`. */
export function entryFile(name: string): string {
  return join(codeFolder, `${name}.${runsFromSource ? "ts" : "js"}`);
}

/** The files of mcpgen that shape the output, and those that give its libraries' versions. */
export function ownFiles(): string[] {
  const folders = runsFromSource ? ["build", "compiler", "runtime/codecs"] : ["."];
  const entries = folders.flatMap((name) =>
    fs.readdirSync(join(codeFolder, name), { recursive: runsFromSource, withFileTypes: true }),
  );
  const libraries = ["prettier", "@ts-morph/common"];
  return [
    ...entries.map((entry) => join(entry.parentPath, entry.name)),
    ...libraries.flatMap((name) => findPackageJSON(name, import.meta.url) ?? []),
  ];
}

export function packageVersion(): string {
  return (JSON.parse(fs.readFileSync(packageFile, "utf8")) as { version: string }).version;
}
