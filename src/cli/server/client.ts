// Lists a server's tools as a host would, through the official client.
import { parse } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { packageVersion } from "../../build/package.ts";
import { CliError } from "../error.ts";
import { count } from "../output.ts";
import { lastLines } from "../project/programs.ts";

/** Without `env`, the server gets only the few variables that hosts pass on. */
export async function listLocalTools(
  [command, ...args]: readonly [string, ...string[]],
  env: NodeJS.ProcessEnv = {},
): Promise<string[]> {
  const transport = new StdioClientTransport({
    command,
    args,
    env: env as Record<string, string>,
    cwd: parse(process.cwd()).root,
    stderr: "pipe",
  });
  let log = "";
  transport.stderr?.on("data", (chunk: Buffer) => (log += chunk.toString()));
  try {
    return await listTools(transport);
  } catch (error) {
    throw new CliError(lastLines(log) || (error as Error).message);
  }
}

/** Resolves to `undefined` where the server wants a sign-in or a key, and none was given. */
export async function listRemoteTools(url: string, key?: string): Promise<string[] | undefined> {
  let status: number | undefined;
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    ...(key && { requestInit: { headers: { Authorization: `Bearer ${key}` } } }),
    async fetch(input, init) {
      const response = await fetch(input, init);
      if (init?.method === "POST") status = response.status;
      return response;
    },
  });
  try {
    return await listTools(transport);
  } catch (error) {
    if (status === 401 && !key) return undefined;
    const { message, cause } = error as Error;
    const reason = cause instanceof Error ? cause.message : message.slice(0, 200);
    throw new CliError(
      status && status >= 400 ? `${url} answered ${status}.` : `${url}: ${reason}`,
    );
  }
}

async function listTools(transport: Transport): Promise<string[]> {
  const client = new Client({ name: "mcpgen", version: packageVersion() });
  try {
    await client.connect(transport);
    const { tools } = await client.listTools();
    return tools.map(({ name }) => name);
  } finally {
    await client.close();
  }
}

export function describeTools(names: readonly string[]): string {
  const shown = names.length > 12 ? [...names.slice(0, 12), "…"] : names;
  return count(names.length, "tool") + (names.length > 0 ? `: ${shown.join(", ")}` : "");
}
