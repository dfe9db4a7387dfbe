// Bundles a server and all that it imports into chunks, split where the code imports lazily.
import { relative } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import { withoutBom } from "../../build/disk.ts";
import { tsconfigFinder } from "../../build/loader/tsconfigs.ts";
import { codeFolder } from "../../build/package.ts";
import type { BuiltServer } from "../../build/result.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { isInside } from "../../compiler/model/paths.ts";
import { transpile } from "../../compiler/read/transpile.ts";
import { CliError } from "../error.ts";
import { findSecrets } from "../project/secrets.ts";

export interface BundleInput {
  readonly config: ProjectConfig;
  readonly server: BuiltServer & { readonly main: string };
  readonly name: string;
  readonly version: string;
  /** The project imports mcpgen's sources, and not its dist. */
  readonly fromSource: boolean;
  /** Values that must not be in the bundle, by name. */
  readonly secrets: ReadonlyMap<string, string>;
}

/** The code of each chunk, by its file name. It starts from `main.js`, or in a thread `server.js`. */
export async function makeChunks(input: BundleInput): Promise<Map<string, string>> {
  const { config, server } = input;
  const problems: string[] = [];
  await using bundle = await rolldown({
    cwd: config.root,
    input: { main: server.main, server: server.module },
    platform: "node",
    tsconfig: config.project ?? false,
    // An optional addon of BullMQ's encoder, which works without it.
    external: ["msgpackr-extract"],
    ...(input.fromSource && { resolve: { conditionNames: ["mcpgen-source", "node", "default"] } }),
    transform: { define: { __dirname: "import.meta.dirname", __filename: "import.meta.filename" } },
    plugins: [
      namePackage(input),
      inspectModules(input, problems),
      server.obstacles.length > 0 && compileAsServed(config),
    ],
    onLog(_level, { code, exporter, id }) {
      // A package may try for an optional one that is not there.
      if (code === "UNRESOLVED_IMPORT" && id && isProjects(id)) {
        problems.push(`${relative(config.root, id)} imports ${exporter}, which is not installed.`);
      }
    },
  });
  const { output } = await bundle
    .generate({
      format: "esm",
      keepNames: true,
      comments: { legal: true, jsdoc: false, annotation: false },
    })
    .catch((error: Error) => {
      throw new CliError(problems.join("\n") || error.message);
    });
  if (problems.length > 0) throw new CliError(problems.join("\n"));
  return new Map(output.flatMap((it) => (it.type === "chunk" ? [[it.fileName, it.code]] : [])));
}

function isProjects(id: string): boolean {
  return !id.startsWith("\0") && !/[\\/]node_modules[\\/]/.test(id) && !isInside(codeFolder, id);
}

/** A bundle has no package.json to take its name and version from. */
function namePackage({ server, name, version }: BundleInput): Plugin {
  const origin = /\borigin:[^]*?(\)\s*\.filename|meta\.filename|__filename)/;
  const named = `package: ${JSON.stringify({ name, version })}, origin: import.meta.filename`;
  return {
    name: "name-package",
    transform: (code, id) => (id === server.module ? code.replace(origin, () => named) : null),
  };
}

/** Where Node cannot run the sources unaided, they get just what `serve` does to them. */
function compileAsServed(config: ProjectConfig): Plugin {
  const tsconfigOf = tsconfigFinder(config);
  return {
    name: "compile-as-served",
    transform(code, id) {
      if (!isProjects(id) || !/\.([cm]?ts|tsx)$/.test(id)) return null;
      // An ES module has no way to say these two.
      const isCommonJs = /\bimport\s+[\w$]+\s*=\s*require\b|^\s*export\s*=/m.test(code);
      const format = isCommonJs ? "commonjs" : "module";
      const compiled = transpile(id, withoutBom(code), format, tsconfigOf(id).options);
      return { code: compiled, moduleType: "js" };
    },
  };
}

function inspectModules({ config, secrets }: BundleInput, problems: string[]): Plugin {
  return {
    name: "inspect-modules",
    resolveId: {
      filter: { id: /\.node$|^(bindings|node-gyp-build)$/ },
      handler(id, importer = "") {
        const path = relative(config.root, importer);
        problems.push(`${path} loads a native addon (${id}), which one file cannot hold.`);
        return { id, external: true };
      },
    },
    transform: {
      filter: { id: { exclude: /[\\/]node_modules[\\/]/ } },
      handler(code, id) {
        const found = isProjects(id) ? findSecrets(id, code, secrets) : [];
        for (const { line, kind } of found) {
          const place = `${relative(config.root, id)}:${line}`;
          problems.push(
            `${place} holds ${kind}, which the bundle would carry. Read it with \`@env\`.`,
          );
        }
      },
    },
  };
}
