import type { RpcError } from "../../runtime/errors.ts";

export type Era = "legacy" | "modern";

export type RequestId = string | number;

/** The id under which the SDK is shown a handshake that has already been answered. */
export const replayId = "mcpgen/replay";

// The SDK never sees these two kinds of message, as they cannot be parsed.
export const parseError: RpcError = {
  code: -32700,
  message: "Parse error: the message is not valid JSON.",
};

export function tooLarge(limit: number): RpcError {
  return { code: -32600, message: `The message is larger than ${limit} bytes (maxMessageBytes).` };
}

/** A method's own protocol error, with a code that exists in the client's era. */
export function errorIn(era: Era, error: RpcError): RpcError {
  const { code } = error;
  if (code === -32002) return { ...error, code: -32602 };
  if (code === -32042 && era === "modern") {
    return { code: -32603, message: "To send the person to a URL, return inputRequired()." };
  }
  return Number.isSafeInteger(code) ? error : { ...error, code: -32603 };
}

export function errorResponse(id: RequestId | null, error: RpcError): string {
  return JSON.stringify({ jsonrpc: "2.0", id, error });
}

/** @param members - The result's members as JSON, without its braces. */
export function resultResponse(id: RequestId, members: string): string {
  const idText = typeof id === "number" ? id : JSON.stringify(id);
  return `{"jsonrpc":"2.0","id":${idText},"result":{${members}}}`;
}
