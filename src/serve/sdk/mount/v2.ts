import type { CallToolRequestParams, McpServer, ServerContext } from "@modelcontextprotocol/server";
import type { Line } from "./line.ts";

/** `@modelcontextprotocol/server`, which checks requests and puts questions in both eras itself. */
export function v2Line({ server }: McpServer): Line<ServerContext> {
  return {
    authInfoOf: (mcp) => mcp.http?.authInfo,
    setHandler: (method, handler) => server.setRequestHandler(method, handler as never),
    call: ({ params }, mcp, callTool) => callTool(params as CallToolRequestParams, mcp),
  };
}
