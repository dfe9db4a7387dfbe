import { withoutBom } from "../../build/disk.ts";
import type { GeneratedServer } from "../../serve/generated-server.ts";
import type { CallResult, Server } from "../../serve/server.ts";
import { serverFlags } from "../arguments/settings.ts";
import { defineCommand, jsonFlag } from "../command.ts";
import { CliError } from "../error.ts";
import { note, paint, print, printJson } from "../output.ts";
import { openServer } from "../server/open.ts";

/** The way to confirm that needs no client. */
const byTicket = { confirm: "token" };

export default defineCommand({
  positionals: {
    tool: { type: "string", demandOption: true, describe: "Its name, as `mcpgen list` shows it" },
    arguments: { type: "string", describe: "A JSON object" },
  },
  flags: {
    ...serverFlags(["modes", "scopes", "timeout", "logLevel"]),
    yes: { type: "boolean", describe: "Accept the question of a tool with @confirm" },
    stdin: { type: "boolean", describe: "Read the arguments from stdin" },
    json: { ...jsonFlag, describe: "Print { ok, data, error }" },
  },
  examples: [
    [`call add '{"a":1,"b":2}'`, "Call a read tool"],
    [`call add_note '{"text":"Hi"}' --modes write`, "Call a write tool"],
    ["call search --stdin --json < query.json", "In a script"],
  ],

  async run(args) {
    if (args.stdin && args.arguments !== undefined) {
      throw new CliError("Give the arguments on the command line or with --stdin, not both.");
    }
    const text = args.stdin ? await readStdin() : args.arguments;
    const input = text === undefined ? {} : parseArguments(text);
    await using server = await openServer({ ...args, ...byTicket });
    if (!("log-level" in args)) await logOnlyTrouble(server);
    const result = await callOrConfirm(server, args.tool, input, args.yes);

    if (args.json) printJson(result);
    else if (!result.ok)
      note(`${paint("red", result.error.code, process.stderr)}: ${result.error.message}`);
    else if (typeof result.data === "string") print(result.data);
    else printJson(result.data);
    return result.ok ? 0 : 1;
  },
});

/** The log's line for the call would repeat what this command prints. A log file still gets it. */
async function logOnlyTrouble(server: GeneratedServer): Promise<void> {
  const { logLevel, logFile } = server.settings;
  if (logLevel === "info" && logFile === undefined) await server.reconfigure({ logLevel: "warn" });
}

async function callOrConfirm(
  server: Server,
  tool: string,
  input: unknown,
  accepts = false,
): Promise<CallResult> {
  const result = await server.execute(tool, input);
  if (!result.error?.confirmation) return result;
  const { question, ticket } = result.error.confirmation;
  if (accepts) return server.execute(tool, { ...(input as object), confirmation: ticket });
  const message = `${tool} did not run. It asks first: ${question}\nTo accept, add --yes.`;
  return { ok: false, data: null, error: { code: result.error.code, message } };
}

async function readStdin(): Promise<string> {
  return (await import("node:stream/consumers")).text(process.stdin);
}

function parseArguments(text: string): unknown {
  try {
    return JSON.parse(withoutBom(text));
  } catch (error) {
    const reason = (error as Error).message;
    throw new CliError(`The arguments are not JSON: ${reason}\nQuote them so: '{"name":"value"}'`);
  }
}
