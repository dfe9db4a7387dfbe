import { pathToFileURL } from "node:url";
import { buildServer } from "../../build/build.ts";
import { loadConfig } from "../../build/config.ts";
import type { BuiltServer } from "../../build/result.ts";
import { prepareToRun } from "../../build/run.ts";
import type { GeneratedServer } from "../../serve/generated-server.ts";
import { parseFlags } from "../../serve/settings/flags.ts";
import { guardStdout } from "../../serve/stdio/guard.ts";
import { settingsArgv, settingsEnvironment } from "../arguments/settings.ts";
import { CliError } from "../error.ts";
import { withProgress } from "../output.ts";
import { whyNoStart } from "../reporting/build-summary.ts";

interface ServerArguments {
  readonly server?: string | undefined;
}

type Startable = BuiltServer & { readonly main: string };

/** A generated `server.ts`. */
export interface ServerModule {
  readonly createServer: () => Promise<GeneratedServer>;
}

export function assertStartable(server: BuiltServer): asserts server is Startable {
  const refusal = whyNoStart(server);
  if (refusal) throw new CliError(refusal);
}

/** Rebuilds the chosen server, and makes this process able to import it. */
export async function prepareServer(args: ServerArguments): Promise<Startable> {
  // A bad setting is told before the wait for a build.
  parseFlags(settingsArgv(args));
  const config = await loadConfig(".");
  const server = await withProgress("Building", () => buildServer(config, args.server));
  assertStartable(server);
  await prepareToRun(config, server);
  return server;
}

/** Rebuilds and creates the chosen server, with the settings among the arguments. */
export async function openServer(args: ServerArguments): Promise<GeneratedServer> {
  Object.assign(process.env, settingsEnvironment(args));
  const { module } = await prepareServer(args);
  guardStdout();
  const { createServer } = (await import(pathToFileURL(module).href)) as ServerModule;
  return createServer();
}
