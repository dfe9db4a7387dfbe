/** The error codes of JSON-RPC, and those that MCP adds. */
export const rpcCodes = {
  parseError: -32700,
  invalidRequest: -32600,
  invalidParams: -32602,
  internalError: -32603,
  serverError: -32000,
  resourceNotFound: -32002,
  missingCapability: -32021,
  urlElicitationRequired: -32042,
} as const;

export interface RpcError {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}

/** Knows the SDK's `ProtocolError` by the brand that the SDK gives it, without loading the SDK. */
export function isProtocolError(thrown: unknown): thrown is Error & RpcError {
  if (!(thrown instanceof Error)) return false;
  const brands: unknown = Reflect.get(thrown, Symbol.for("mcp.sdk.errorBrands"));
  return brands instanceof Set && brands.has("mcp.ProtocolError");
}
