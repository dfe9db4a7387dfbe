// Generated code imports mcpgen, so a project has its own, which need not be the running one.
import { join } from "node:path";
import { statOf } from "../../build/disk.ts";
import { entryFile, runsFromSource } from "../../build/package.ts";
import type { BuiltServer } from "../../build/result.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { CliError } from "../error.ts";
import { installedPackage } from "../project/packages.ts";

export function ownMcpgen(root: string): { folder: string; fromSource: boolean } {
  const installed = installedPackage(root, "mcpgen");
  if (!installed) throw new CliError("mcpgen is not installed in this project. Run `npm install`.");
  // A link's target may change with each upgrade.
  const linked = join(root, "node_modules/mcpgen");
  const folder = statOf(linked) ? linked : installed;
  return { folder, fromSource: runsFromSource && statOf(join(folder, "src")) !== undefined };
}

/**
 * Rebuilds and serves on stdio, from any folder and with any PATH. It runs the project's mcpgen,
 * as the running one may sit in npx's cache. Settings such as `--modes` may be appended.
 */
export function stdioCommand(
  config: ProjectConfig,
  server: Pick<BuiltServer, "id">,
): [program: string, ...args: string[]] {
  const { folder, fromSource } = ownMcpgen(config.root);
  const bin = fromSource
    ? ["--conditions=mcpgen-source", entryFile("bin")]
    : [join(folder, "dist/bin.js")];
  const choice = config.servers.length > 1 ? ["--server", server.id] : [];
  return [process.execPath, ...bin, "serve", "--cwd", config.root, ...choice, "--stdio"];
}
