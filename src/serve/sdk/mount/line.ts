import type {
  AuthInfo,
  CallToolRequestParams,
  JSONRPCRequest,
  ServerContext,
} from "@modelcontextprotocol/server";

export type RequestHandler<Context> = (
  request: JSONRPCRequest,
  context: Context,
) => Promise<Record<string, unknown>>;

export type CallTool = (
  params: CallToolRequestParams,
  mcp: ServerContext,
) => Promise<Record<string, unknown>>;

/** What differs between the two lines of the SDK. `Context` is what its handlers are given. */
export interface Line<Context> {
  authInfoOf(context: Context): AuthInfo | undefined;
  /** Checks the request, and passes it on with a context of the current line. */
  call(request: JSONRPCRequest, context: Context, callTool: CallTool): ReturnType<CallTool>;
}

interface Internals<Context> {
  readonly _registeredTools?: object;
  readonly server?: { readonly _requestHandlers?: Map<string, RequestHandler<Context>> };
}

/**
 * Neither line has a public way to list tools by caller or to fail one with a JSON-RPC error,
 * short of replacing the handlers that serve the user's own tools. So `mount` wraps those.
 */
export function internalsOf<Context>(sdkServer: object): {
  readonly handlers: Map<string, RequestHandler<Context>>;
  readonly toolNames: readonly string[];
} {
  const { _registeredTools: tools, server } = sdkServer as Internals<Context>;
  if (tools && server?._requestHandlers instanceof Map) {
    return { handlers: server._requestHandlers, toolNames: Object.keys(tools) };
  }
  throw new TypeError(
    "mount needs an McpServer, from @modelcontextprotocol/server or @modelcontextprotocol/sdk.",
  );
}
