import type { Failure } from "../../runtime/pipeline/outcome.ts";
import { rpcCodes, type RpcError } from "../../runtime/rpc-error.ts";

export type Era = "legacy" | "modern";

export type RequestId = string | number;

/** The id under which the SDK is shown a handshake that has already been answered. */
export const replayId = "mcpgen/replay";

// The SDK never sees these two kinds of message, as they cannot be parsed.
export const parseError: RpcError = {
  code: rpcCodes.parseError,
  message: "Parse error: the message is not valid JSON.",
};

export function tooLarge(limit: number): RpcError {
  const message = `The message is larger than ${limit} bytes (maxMessageBytes).`;
  return { code: rpcCodes.invalidRequest, message };
}

/** The failures that no change to the request would mend. */
const serverFaults = [
  "tool_execution_failed",
  "invalid_result",
  "result_too_large",
  "rate_limited",
  "timeout",
  "cancelled",
  "unavailable",
];

/** A failure as a JSON-RPC error, which is the only way for a resource or a prompt to fail. */
export function rpcErrorOf({ error: { code, message }, rpc }: Failure): RpcError {
  const number = serverFaults.includes(code) ? rpcCodes.internalError : rpcCodes.invalidParams;
  return rpc ?? { code: number, message: `${code}: ${message}`, data: { code } };
}

/** A method's own protocol error, with a code that exists in the client's era. */
export function errorIn(era: Era, error: RpcError): RpcError {
  const { code } = error;
  if (code === rpcCodes.resourceNotFound) return { ...error, code: rpcCodes.invalidParams };
  if (code === rpcCodes.urlElicitationRequired && era === "modern") {
    const message = "To send the person to a URL, return inputRequired().";
    return { code: rpcCodes.internalError, message };
  }
  return Number.isSafeInteger(code) ? error : { ...error, code: rpcCodes.internalError };
}

export function errorResponse(id: RequestId | null, error: RpcError): string {
  return JSON.stringify({ jsonrpc: "2.0", id, error });
}

/** @param members - The result's members as JSON, without its braces. */
export function resultResponse(id: RequestId, members: string): string {
  const idText = typeof id === "number" ? id : JSON.stringify(id);
  return `{"jsonrpc":"2.0","id":${idText},"result":{${members}}}`;
}
