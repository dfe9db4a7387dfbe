import type { GeneratedServer } from "../../serve/generated-server.ts";
import { parseFlags } from "../../serve/settings/flags.ts";
import { guardStdout } from "../../serve/stdio/guard.ts";
import { serverFlags, settingsArgv, settingsEnvironment } from "../arguments/settings.ts";
import { defineCommand } from "../command.ts";
import { type Fresh, freshServers } from "../dev/fresh-servers.ts";
import { freePort, runInspector } from "../dev/inspector.ts";
import { CliError } from "../error.ts";
import { note, paint } from "../output.ts";
import { describeCounts } from "../reporting/build-summary.ts";
import { reportError } from "../reporting/errors.ts";

export default defineCommand({
  flags: {
    inspect: { type: "boolean", describe: "Serve HTTP, and open the MCP Inspector on it" },
    ...serverFlags(),
  },
  examples: [
    ["dev --inspect", "Try the tools in a browser while you edit them"],
    ["dev --http 3000 --modes read,write", "Keep an HTTP client connected through edits"],
    ["dev", "The same on stdio, as a host's command"],
  ],

  async run(args) {
    const argv = settingsArgv(args);
    const { http } = parseFlags(argv).settings;
    // The one flag that has no variable.
    const stdio = argv.filter((flag) => flag === "--stdio");
    if (args.inspect && stdio.length > 0)
      throw new CliError("Give --stdio or --inspect, not both.");
    const port = args.inspect && !http ? { http: String(await freePort()) } : {};
    Object.assign(process.env, settingsEnvironment({ ...args, ...port }));
    guardStdout();

    // A person can wait for a first build that works. A client on stdio cannot.
    const canWait = args.inspect || http !== undefined || process.stdin.isTTY;
    const updates = freshServers(args.server);
    let first: Fresh | undefined;
    while (!(first = (await updates.next()).value as Fresh | undefined)) {
      if (!canWait) return 1;
      note("Waiting for a change.");
    }

    await using retiring = new AsyncDisposableStack();
    await using server = first.server;
    return await Promise.race([
      server.run(stdio, { reloads: true }),
      keepReloading(server, updates, retiring),
      ...(args.inspect ? [runInspector(server.settings)] : []),
    ]);
  },
});

/** What a server's settings are made from, as text to compare. */
function settingsOf({ application }: GeneratedServer): string {
  const variables = Object.entries(process.env).filter(([name]) => name.startsWith("MCPGEN_"));
  const options = application.options.map((each) => ({ ...each, middleware: undefined }));
  const asText = (_: string, value: unknown): unknown =>
    typeof value === "function" ? String(value) : value;
  return JSON.stringify([options, variables.map(String).sort()], asText);
}

async function keepReloading(
  server: GeneratedServer,
  updates: AsyncIterable<Fresh | undefined>,
  retiring: AsyncDisposableStack,
): Promise<void> {
  const settings = settingsOf(server);
  for await (const fresh of updates) {
    if (!fresh) {
      note("Still serving the last good version.");
    } else if (retiring.disposed) {
      return fresh.server.close();
    } else {
      // A long call on the old code must not hold up the next edit.
      const retired = server.replace(fresh.server).catch(reportError);
      retiring.defer(() => retired);
      note(`${paint("green", "✓", process.stderr)} Reloaded: ${describeCounts(fresh.built)}`);
      if (settingsOf(fresh.server) !== settings)
        note("The settings have changed. Restart to apply them.");
    }
  }
}
