// Runs a built server's TypeScript as it is: in this process, or as a command for another.
import { join } from "node:path";
import type { ProjectConfig } from "../compiler/model/compilation.ts";
import { readText, statOf, withoutBom } from "./disk.ts";
import { mcpgenCommand } from "./package.ts";
import type { BuiltServer } from "./result.ts";

const loaded = new Set<string>();

export function envFileOf(root: string): string {
  return join(root, ".env");
}

/** A variable that is already set wins. A second call replaces what the first one set. */
function loadEnvFile(root: string): void {
  for (const name of loaded) delete process.env[name];
  loaded.clear();
  const file = envFileOf(root);
  // A folder of that name is a Python environment.
  const text = statOf(file)?.isDirectory() ? "" : withoutBom(readText(file) ?? "");
  for (const [name, value] of Object.entries(
    process.getBuiltinModule("node:util").parseEnv(text),
  )) {
    if (name in process.env) continue;
    process.env[name] = value;
    loaded.add(name);
  }
}

/** After this, the server's files can be imported. Where Node runs them unaided, it adds no hook. */
export async function prepareToRun(config: ProjectConfig, server: BuiltServer): Promise<void> {
  loadEnvFile(config.root);
  if (server.obstacles.length > 0) (await import("./loader/install.ts")).installLoader(config);
}

/**
 * The program and arguments that rebuild the server and serve it, from any folder. Settings such
 * as `--modes` may be appended.
 */
export function serveCommand(
  config: ProjectConfig,
  server: Pick<BuiltServer, "id">,
): [string, ...string[]] {
  const choice = config.servers.length > 1 ? ["--server", server.id] : [];
  return mcpgenCommand("serve", "--cwd", config.root, ...choice);
}
