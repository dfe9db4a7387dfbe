import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { intendedError, stackOf } from "../../runtime/errors.ts";
import type { Failure } from "../../runtime/outcome.ts";
import type { Core } from "../core.ts";

/** The failures that no change to the request would mend. */
const serverFaults = new Set([
  "tool_execution_failed",
  "invalid_result",
  "result_too_large",
  "rate_limited",
  "timeout",
  "cancelled",
  "unavailable",
]);

export function invalidParams(message: string, data?: object): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message, data);
}

export function badRequestState(): ProtocolError {
  return invalidParams("Invalid or expired requestState", { reason: "invalid_request_state" });
}

/** A failure as a JSON-RPC error, which is the only way for a resource or a prompt to fail. */
export function protocolError({ error, rpc }: Failure): ProtocolError {
  if (rpc) return new ProtocolError(rpc.code, rpc.message, rpc.data);
  const { InternalError, InvalidParams } = ProtocolErrorCode;
  const { code, message } = error;
  const number = serverFaults.has(code) ? InternalError : InvalidParams;
  return new ProtocolError(number, `${code}: ${message}`, { code });
}

/** Masks what is thrown outside the pipeline, as the SDK would send its message on. */
export function maskedError(core: Core, thrown: unknown): ProtocolError {
  if (thrown instanceof ProtocolError) return thrown;
  const error = intendedError(thrown, undefined);
  if (error) return protocolError({ status: "error", error });
  core.log.write("error", "exception", { error: stackOf(thrown) });
  return new ProtocolError(ProtocolErrorCode.InternalError, "Internal server error");
}

/** What the SDK reports is mostly a client's fault, which the client has been told of. */
export function logSdkError(core: Core, { message }: Error): void {
  core.log.write("debug", "protocol", { reason: message.slice(0, 200) });
}
