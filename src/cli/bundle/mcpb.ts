// A Claude Desktop bundle: the single file, and a manifest from which the app makes a settings form.
import { join } from "node:path";
import { fs } from "../../build/disk.ts";
import { packageRoot } from "../../build/package.ts";
import type { Manifest, ManifestVariable } from "../../compiler/model/manifest.ts";
import { type PackageFile, prettyJson, readPackage, temporaryFolder } from "../project/files.ts";
import { npm, outputOf } from "../project/programs.ts";

/** With its 50 dependencies it is too large to install for everyone, so npm fetches it on use. */
export const packer = "@anthropic-ai/mcpb@2.1.2";

const entryPoint = "server.mjs";

export async function packMcpb(root: string, manifest: object, code: string): Promise<Uint8Array> {
  using scratch = temporaryFolder();
  const content = join(scratch.path, "content");
  const archive = join(scratch.path, "bundle.mcpb");
  fs.mkdirSync(content);
  fs.writeFileSync(join(content, entryPoint), code);
  fs.writeFileSync(join(content, "manifest.json"), prettyJson(manifest));
  const exec = ["exec", "--yes", "--prefer-offline", "--ignore-scripts", `--package=${packer}`];
  await outputOf(
    npm(root, ...exec, "--", "mcpb", "pack", content, archive),
    `The official packer, ${packer}, failed. npm fetches it on first use.`,
  );
  return fs.readFileSync(archive);
}

export function mcpbManifest(
  { name, version }: { readonly name: string; readonly version: string },
  { author, description, license }: PackageFile,
  surface: Manifest,
): object {
  const settings = Object.fromEntries([
    ...surface.variables.map((variable) => [variable.name, settingFor(variable)] as const),
    ...accessSettings(surface),
  ]);
  const env = Object.keys(settings).map((key) => [key, `\${user_config.${key}}`] as const);
  const authorName = typeof author === "string" ? author.replace(/\s*[<(].*/, "") : author?.name;
  return {
    manifest_version: "0.3",
    name,
    version,
    description: description || `The ${name} MCP server.`,
    author: { name: authorName || name },
    license,
    server: {
      type: "node",
      entry_point: entryPoint,
      mcp_config: {
        command: "node",
        args: [`\${__dirname}/${entryPoint}`],
        env: Object.fromEntries(env),
      },
    },
    tools: surface.tools.map((tool) => ({ name: tool.name, description: tool.description })),
    prompts_generated: surface.prompts.length > 0,
    compatibility: { runtimes: { node: readPackage(packageRoot).engines?.["node"] } },
    user_config: settings,
  };
}

function settingFor({ name, description = name, required, secret, schema }: ManifestVariable) {
  const common = { title: name, description, required, sensitive: secret };
  // With no default, the app would pass the placeholder itself. An empty variable is unset.
  if (!required) return { type: "string", ...common, default: "" };
  if (schema["type"] === "boolean") return { type: "boolean", ...common, default: false };
  const isNumber = !secret && (schema["type"] === "number" || schema["type"] === "integer");
  return { type: isNumber ? "number" : "string", ...common };
}

/** The person who installs the bundle decides whether it may do more than read. */
function* accessSettings({ tools, resources, prompts }: Manifest): Generator<[string, object]> {
  const modes = new Set(["read", ...tools.map(({ mode }) => mode)]);
  const scopes = new Set([...tools, ...resources, ...prompts].flatMap((it) => it.scopes));
  const setting = (title: string, choices: Set<string>): object => ({
    type: "string",
    title,
    description: `Any of these, with commas between them: ${[...choices].join(",")}`,
    default: "",
  });
  if (modes.size > 1) yield ["MCPGEN_MODES", setting("Modes (only read, if empty)", modes)];
  if (scopes.size > 0) yield ["MCPGEN_SCOPES", setting("Scopes (none, if empty)", scopes)];
}
