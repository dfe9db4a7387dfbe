import type { CallError } from "../errors.ts";
import type { RpcError } from "../rpc-error.ts";

/** How a call ended. */
export type Outcome = Success | Failure | Reply;

export interface Success {
  readonly status: "ok";
  /** Projected onto the declared type. `undefined` from a resource that is not there. */
  readonly data: unknown;
  /** Where the result is structured, `data` as JSON, so that it is serialized only once. */
  readonly json: string | undefined;
}

export interface Failure {
  readonly status: "error";
  readonly error: CallError;
  /** Present where the failure goes out as a JSON-RPC error, and not as a result. */
  readonly rpc?: RpcError;
}

/** A finished protocol result, such as a question or a task, which goes out as it is. */
export class Reply {
  readonly status = "reply";
  readonly result: Readonly<Record<string, unknown>>;

  constructor(result: object) {
    this.result = result as Readonly<Record<string, unknown>>;
  }
}
