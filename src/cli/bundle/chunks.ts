// Bundles a server and all that it imports into chunks, split where the code imports lazily.
import { relative } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import { isWithin } from "../../build/disk.ts";
import { codeFolder, runsFromSource } from "../../build/package.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { CliError } from "../error.ts";
import { findSecrets } from "../project/secrets.ts";

export interface BundleInput {
  readonly config: ProjectConfig;
  /** `main.ts` and `server.ts`. */
  readonly main: string;
  readonly module: string;
  readonly name: string;
  readonly version: string;
  /** Values that must not be in the bundle, by name. */
  readonly secrets: ReadonlyMap<string, string>;
}

/** The code of each chunk, by its file name. It starts from `main.js`, or in a thread `server.js`. */
export async function makeChunks(input: BundleInput): Promise<Map<string, string>> {
  const { config, main, module } = input;
  const problems: string[] = [];
  await using bundle = await rolldown({
    cwd: config.root,
    input: { main, server: module },
    platform: "node",
    tsconfig: config.project ?? false,
    // An optional addon of BullMQ's encoder, which works without it.
    external: ["msgpackr-extract"],
    ...(runsFromSource && { resolve: { conditionNames: ["mcpgen-source", "node", "default"] } }),
    transform: { define: { __dirname: "import.meta.dirname", __filename: "import.meta.filename" } },
    plugins: [namePackage(input), inspectModules(input, problems)],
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
  return !id.startsWith("\0") && !/[\\/]node_modules[\\/]/.test(id) && !isWithin(codeFolder, id);
}

/** A bundle has no package.json to take its name and version from. */
function namePackage({ module, name, version }: BundleInput): Plugin {
  const origin = /origin:\s*(import\.meta\.filename|__filename)/;
  const named = `package: ${JSON.stringify({ name, version })}, origin: import.meta.filename`;
  return {
    name: "name-package",
    transform: {
      filter: { id: new RegExp(`^${RegExp.escape(module.replaceAll("\\", "/"))}$`) },
      handler: (code) => code.replace(origin, () => named),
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
