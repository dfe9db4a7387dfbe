import { extname, resolve } from "node:path";
import { buildServer } from "../../build/build.ts";
import { loadConfig } from "../../build/config.ts";
import { readText, writeAtomically } from "../../build/disk.ts";
import { readManifest } from "../../build/result.ts";
import { makeChunks } from "../bundle/chunks.ts";
import { mcpbManifest, packMcpb } from "../bundle/mcpb.ts";
import { bundleMark, singleFile } from "../bundle/single-file.ts";
import { defineCommand, jsonFlag, serverFlag, textFlag } from "../command.ts";
import { CliError } from "../error.ts";
import { print, printJson, shellWord, shortPath, withProgress } from "../output.ts";
import { readPackage, serverName } from "../project/files.ts";
import { projectSecrets } from "../project/secrets.ts";
import { assertStartable } from "../server/open.ts";
import { ownMcpgen } from "../server/own-mcpgen.ts";

export default defineCommand({
  flags: {
    out: {
      ...textFlag,
      demandOption: true,
      describe: "The file to write: .js, .mjs or .cjs for Node, .mcpb for Claude Desktop",
    },
    server: serverFlag,
    json: jsonFlag,
  },
  examples: [
    ["bundle --out dist/server.mjs", "Make one file that runs with only Node"],
    ["bundle --out crm.mcpb", "Make a bundle for Claude Desktop"],
  ],
  async run({ out, json, ...flags }) {
    const file = resolve(out);
    const isMcpb = extname(file) === ".mcpb";
    if (!isMcpb) refuseBadScript(file);

    const config = await loadConfig(process.cwd());
    const { root } = config;
    const { fromSource } = ownMcpgen(root);
    const server = await withProgress("Building", () => buildServer(config, flags.server));
    assertStartable(server);

    const manifest = readManifest(server);
    const packageFile = readPackage(root);
    const identity = { name: serverName(root, server), version: packageFile.version ?? "0.0.0" };
    const secrets = projectSecrets(root, [manifest]);
    const content = await withProgress("Bundling", async () => {
      const input = { config, server, secrets, fromSource, ...identity };
      const code = singleFile(await makeChunks(input));
      return isMcpb ? packMcpb(root, mcpbManifest(identity, packageFile, manifest), code) : code;
    });
    writeAtomically(file, content);

    const bytes = Buffer.byteLength(content);
    const needs = manifest.variables.filter(({ required }) => required).map(({ name }) => name);
    if (json) return printJson({ file, bytes, ...identity, requiredVariables: needs });
    print(`Wrote ${shortPath(file)} (${Math.ceil(bytes / 1024)} KiB).`);
    if (isMcpb) return print("Open it with Claude Desktop, which asks for its settings.");
    print(`Run it anywhere with: node ${shellWord(shortPath(file))}`);
    if (needs.length > 0) print(`It reads no .env, so set these there: ${needs.join(", ")}`);
  },
});

function refuseBadScript(file: string): void {
  if (!/\.[cm]?js$/.test(file)) throw new CliError("--out must end in .js, .mjs, .cjs or .mcpb.");
  const present = readText(file);
  if (present && !present.split("\n", 2)[1]?.startsWith(bundleMark)) {
    throw new CliError(
      `${shortPath(file)} is not a bundle, and was left as it is. Name another file.`,
    );
  }
}
