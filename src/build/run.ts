// Runs a built server's TypeScript as it is, in this process.
import type { ProjectConfig } from "../compiler/model/compilation.ts";
import { loadEnvFile } from "./env-file.ts";
import type { BuiltServer } from "./result.ts";

/** After this, the server's files can be imported. Where Node runs them unaided, it adds no hook. */
export async function prepareToRun(config: ProjectConfig, server: BuiltServer): Promise<void> {
  loadEnvFile(config.root);
  if (server.obstacles.length > 0) (await import("./loader/install.ts")).installLoader(config);
}
