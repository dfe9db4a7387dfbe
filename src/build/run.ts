// Runs a built server's TypeScript as it is: in this process, or as a command for another.
import type { ProjectConfig } from "../compiler/model/compilation.ts";
import { loadEnvFile } from "./env-file.ts";
import { mcpgenCommand } from "./package.ts";
import type { BuiltServer } from "./result.ts";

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
