// Runs a built server's TypeScript as it is: in this process, or as a command for another.
import { join } from "node:path";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import type { ProjectConfig } from "../compiler/model/compilation.ts";
import { readText, statOf, withoutBom } from "./disk.ts";
import { mcpgenCommand } from "./package.ts";
import { BuildError } from "./problems.ts";
import type { BuiltServer } from "./result.ts";

const loaded = new Set<string>();

export function envFileOf(root: string): string {
  return join(root, ".env");
}

/** Node's parser takes any text, so a file that it would misread is refused first. */
export function readEnvFile(path: string): NodeJS.Dict<string> {
  // A folder of that name is a Python environment.
  const text = statOf(path)?.isDirectory() ? "" : withoutBom(readText(path) ?? "");
  const fault =
    (text.includes("\0") && "env-encoding") || (/\r[^\r\n]/.test(text) && "env-line-ends");
  if (fault) throw new BuildError([diagnose(fault, undefined, { path })]);
  return process.getBuiltinModule("node:util").parseEnv(text);
}

/** A variable that is already set wins. A second call replaces what the first one set. */
function loadEnvFile(root: string): void {
  const variables = readEnvFile(envFileOf(root));
  for (const name of loaded) delete process.env[name];
  loaded.clear();
  for (const [name, value] of Object.entries(variables)) {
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
