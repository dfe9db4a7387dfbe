import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { findRoot } from "../../build/config.ts";
import { fs, readText, statOf } from "../../build/disk.ts";
import type { BuiltServer } from "../../build/result.ts";
import { parseJsonc } from "../editing/jsonc.ts";
import { CliError } from "../error.ts";
import { shortPath } from "../output.ts";

type Table = Readonly<Record<string, string>>;

export interface PackageFile {
  readonly name?: string;
  readonly version?: string;
  readonly description?: string;
  readonly license?: string;
  readonly author?: string | { readonly name?: string };
  readonly type?: string;
  readonly engines?: Table;
  readonly scripts?: Table;
  readonly dependencies?: Table;
  readonly devDependencies?: Table;
}

export const directoryPositional = {
  type: "string",
  describe: "The project (default: the one around the working folder)",
} as const;

export function projectRoot(folder = "."): string {
  if (!statOf(folder)?.isDirectory()) throw new CliError(`There is no folder ${folder}.`);
  return findRoot(resolve(folder));
}

/** Runs something that parses a file, and names the file if that fails. */
export function parsing<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new CliError(`Cannot use ${shortPath(path)}: ${error.message}. It was left as it is.`);
  }
}

/** The text of a file that is about to be edited, or an empty one. */
export function readForEdit(path: string): string {
  if (!statOf(path)) return "";
  const bytes = fs.readFileSync(path);
  return parsing(path, () => {
    if (!process.getBuiltinModule("node:buffer").isUtf8(bytes)) {
      throw new SyntaxError("it is not saved as UTF-8");
    }
    return bytes.toString();
  });
}

export function readPackage(root: string): PackageFile {
  const path = join(root, "package.json");
  return parsing(path, () => parseJsonc(readText(path) ?? ""));
}

export function dependsOnMcpgen({ dependencies, devDependencies }: PackageFile): boolean {
  return Object.hasOwn({ ...dependencies, ...devDependencies }, "mcpgen");
}

/** What the running server calls itself. */
export function serverName(root: string, { config }: Pick<BuiltServer, "config">): string {
  return config.name ?? readPackage(root).name ?? basename(root);
}

export function temporaryFolder(): Disposable & { readonly path: string } {
  return fs.mkdtempDisposableSync(join(tmpdir(), "mcpgen-"));
}

export function prettyJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
