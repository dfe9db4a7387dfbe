import type { CallToolRequestParams, McpServer, ServerContext } from "@modelcontextprotocol/server";
import { internalsOf, type CallTool, type Line, type RequestHandler } from "./line.ts";

type Passing = ServerContext & { readonly answer: () => ReturnType<CallTool> };

/** `@modelcontextprotocol/server`. Making this replaces its `tools/call` handler. */
export function v2Line(sdk: McpServer): Line<ServerContext> {
  // The SDK wraps a handler in its checks of the request and the result.
  sdk.server.setRequestHandler("tools/call", (_, mcp) => (mcp as Passing).answer() as never);
  const checked = internalsOf<Passing>(sdk).handlers.get("tools/call") as RequestHandler<Passing>;
  return {
    authInfoOf: (mcp) => mcp.http?.authInfo,
    call: (request, mcp, callTool) =>
      checked(request, {
        ...mcp,
        // One of those checks is the user's own `requestState.verify`, which would refuse our state.
        mcpReq: { ...mcp.mcpReq, requestState: () => undefined },
        answer: () => callTool(request.params as CallToolRequestParams, mcp),
      }),
  };
}
