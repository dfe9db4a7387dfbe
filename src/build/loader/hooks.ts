// Lets Node run TypeScript that it refuses: enums, `.js` imports, `paths`, CommonJS projects.
import { findPackageJSON, isBuiltin, type LoadHookSync, type ResolveHookSync } from "node:module";
import { dirname, extname, join, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type ModuleFormat, transpile } from "../../compiler/read/transpile.ts";
import { Cache } from "../cache.ts";
import { digest, readText, statOf, withoutBom } from "../disk.ts";
import { codeFolder } from "../package.ts";
import { type Project, type Tsconfig, tsconfigFinder } from "./tsconfigs.ts";

export interface Hooks {
  readonly resolve: ResolveHookSync;
  readonly load: LoadHookSync;
}

/** The path behind a URL, if that is one of the user's TypeScript files. */
function sourceAt(url: string | undefined): string | undefined {
  if (!url?.startsWith("file:")) return undefined;
  const path = fileURLToPath(url);
  const isOwn = !path.includes(`${sep}node_modules${sep}`) && !path.startsWith(codeFolder + sep);
  return isOwn && /\.([cm]?ts|tsx)$/.test(path) ? path : undefined;
}

/** The file that TypeScript means by a path. A source wins over the JavaScript made from it. */
function fileMeantBy(path: string): string | undefined {
  const endings = [".ts", ".tsx", ".js"];
  return [
    path.replace(/\.([cm]?)js$/, ".$1ts"),
    path.replace(/\.jsx?$/, ".tsx"),
    path,
    ...[path, join(path, "index")].flatMap((stem) => endings.map((ending) => stem + ending)),
  ].find((each) => !/\.d\.[cm]?ts$/.test(each) && statOf(each)?.isFile());
}

const moduleFolders = new Map<string, boolean>();

function isInModulePackage(path: string): boolean {
  return moduleFolders.getOrInsertComputed(dirname(path), () => {
    const file = findPackageJSON(pathToFileURL(path));
    const text = file?.endsWith("package.json") && readText(file);
    return (JSON.parse(withoutBom(text || "{}")) as { type?: string }).type === "module";
  });
}

function formatOf(path: string, text: string, { options }: Tsconfig): ModuleFormat {
  const ending = extname(path);
  if (ending === ".mts" || ending === ".cts") return ending === ".mts" ? "module" : "commonjs";
  const { module = "" } = options as { module?: string };
  if (/^(es|preserve|commonjs)/i.test(module)) return /^c/i.test(module) ? "commonjs" : "module";
  if (isInModulePackage(path)) return "module";
  // Where no tsconfig says which it is, a file is a module unless it needs CommonJS.
  const needsCommonjs = /\b(__dirname|__filename|require\(|module\.exports)/.test(text);
  return module || (needsCommonjs && !text.includes("import.meta")) ? "commonjs" : "module";
}

export function createHooks(project: Project): Hooks {
  moduleFolders.clear();
  const tsconfigOf = tsconfigFinder(project);
  const cache = new Cache<{ from: string; code: string }>(project.root, "modules");
  // Any new install of mcpgen, whatever its version number.
  const version = statOf(import.meta.filename)?.ctimeMs;

  return {
    resolve(specifier, context, next) {
      const parent = sourceAt(context.parentURL);
      if (!parent || isBuiltin(specifier)) return next(specifier, context);
      const resolveFile = (path: string) =>
        next(context.conditions.includes("require") ? path : pathToFileURL(path).href, context);

      const places = /^\.\.?(\/|$)/.test(specifier)
        ? [resolve(dirname(parent), specifier)]
        : tsconfigOf(parent).aliases(specifier);
      const file = places.map(fileMeantBy).find(Boolean);
      if (file) {
        const resolved = resolveFile(file);
        return file.endsWith(".json")
          ? { ...resolved, importAttributes: { type: "json" } }
          : resolved;
      }
      try {
        return next(specifier, context);
      } catch (error) {
        // The `imports` of a package.json may name JavaScript that stands for a source.
        const { url } = error as { url?: string };
        const source = url && fileMeantBy(fileURLToPath(url));
        if (source) return resolveFile(source);
        throw error;
      }
    },

    load(url, context, next) {
      const path = sourceAt(url);
      const text = path && readText(path);
      if (!path || text === undefined) return next(url, context);
      const tsconfig = tsconfigOf(path);
      const format = formatOf(path, text, tsconfig);
      const from = digest(JSON.stringify([version, format, tsconfig.options, text]));
      let entry = cache.get(path);
      if (entry?.from !== from) {
        entry = { from, code: transpile(path, withoutBom(text), format, tsconfig.options) };
        cache.set(path, entry);
      }
      return { format, source: entry.code, shortCircuit: true };
    },
  };
}
