// Generated code imports mcpgen, so a project has its own, which need not be the running one.
import { join } from "node:path";
import { statOf } from "../../build/disk.ts";
import { entryFile, runsFromSource } from "../../build/package.ts";
import type { BuiltServer } from "../../build/result.ts";
import { serveCommand } from "../../build/run.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { CliError } from "../error.ts";
import { installedPackage } from "../project/files.ts";

export function ownMcpgen(root: string): { folder: string; fromSource: boolean } {
  const installed = installedPackage(root, "mcpgen");
  if (!installed) throw new CliError("mcpgen is not installed in this project. Run `npm install`.");
  // A link's target may change with each upgrade.
  const linked = join(root, "node_modules/mcpgen");
  const folder = statOf(linked) ? linked : installed;
  return { folder, fromSource: runsFromSource && statOf(join(folder, "src")) !== undefined };
}

/** Serves on stdio, through the project's mcpgen: the running one may sit in npx's cache. */
export function stdioCommand(
  config: ProjectConfig,
  server: Pick<BuiltServer, "id">,
): [program: string, ...args: string[]] {
  const { folder, fromSource } = ownMcpgen(config.root);
  const [node, ...args] = serveCommand(config, server);
  const own = [join(folder, "dist/bin.js"), ...args.slice(args.indexOf(entryFile("bin")) + 1)];
  return [node, ...(fromSource ? args : own), "--stdio"];
}
