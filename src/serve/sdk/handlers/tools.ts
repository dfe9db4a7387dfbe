import type {
  CallToolRequestParams,
  CallToolResult,
  McpServer,
  ServerContext,
  StandardSchemaWithJSON,
  Tool as ToolDescription,
} from "@modelcontextprotocol/server";
import type { Entry } from "../../../runtime/entry.ts";
import type { Tool } from "../../../runtime/operations.ts";
import type { Failure } from "../../../runtime/pipeline/outcome.ts";
import { rpcErrorOf } from "../../wire/json-rpc.ts";
import { describeTool } from "../../wire/lists.ts";
import { toolResult } from "../../wire/tool-result.ts";
import type { Client } from "../client.ts";
import { protocolError } from "../errors.ts";
import { runRequest } from "../round.ts";

export function listTools({ core, channel, caller }: Client): { tools: ToolDescription[] } {
  const entries = core.visible("tool", channel, caller);
  return { tools: entries.map((entry) => describeTool(entry, core.settings) as ToolDescription) };
}

export async function callTool(
  client: Client,
  { name, arguments: args }: CallToolRequestParams,
  mcp: ServerContext,
): Promise<CallToolResult> {
  const { core, channel, caller } = client;
  const entry = core.pipeline.findTool(name, channel);
  if (!entry) {
    const notFound = await core.pipeline.callTool(name, { channel, caller, arguments: args });
    throw protocolError(rpcErrorOf(notFound as Failure));
  }
  const outcome = await runRequest(client, mcp, entry, args);
  if (outcome.status === "error" && outcome.rpc) throw protocolError(outcome.rpc);
  return toolResult(entry, outcome, core.settings.envelope) as CallToolResult;
}

/**
 * The SDK holds `Mcp-Param-*` headers to the arguments only for a tool that is registered with it.
 * Its calls still go to `callTool`.
 */
export function checkHeadersOf(server: McpServer, { name, operation }: Entry<Tool>): void {
  const schema = (): Record<string, unknown> => operation.inputSchema;
  const inputSchema: StandardSchemaWithJSON = {
    "~standard": {
      version: 1,
      vendor: "mcpgen",
      validate: (value) => ({ value }),
      jsonSchema: { input: schema, output: schema },
    },
  };
  server.registerTool(name, { inputSchema }, () => ({ content: [], isError: true }));
}
