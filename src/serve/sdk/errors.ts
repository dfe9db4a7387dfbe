import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { intendedError, stackOf } from "../../runtime/errors.ts";
import type { RpcError } from "../../runtime/rpc-error.ts";
import type { Core } from "../core.ts";
import { rpcErrorOf } from "../wire/json-rpc.ts";

export function invalidParams(message: string, data?: object): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message, data);
}

export function badRequestState(): ProtocolError {
  return invalidParams("Invalid or expired requestState", { reason: "invalid_request_state" });
}

export function protocolError({ code, message, data }: RpcError): ProtocolError {
  return new ProtocolError(code, message, data);
}

/** Masks what is thrown outside the pipeline, as the SDK would send its message on. */
export function maskedError(core: Core, thrown: unknown): ProtocolError {
  if (thrown instanceof ProtocolError) return thrown;
  const error = intendedError(thrown, undefined);
  if (error) return protocolError(rpcErrorOf({ status: "error", error }));
  core.log.write("error", "exception", { error: stackOf(thrown) });
  return new ProtocolError(ProtocolErrorCode.InternalError, "Internal server error");
}

/** What the SDK reports is mostly a client's fault, which the client has been told of. */
export function logSdkError(core: Core, { message }: Error): void {
  core.log.write("debug", "protocol", { reason: message.slice(0, 200) });
}
