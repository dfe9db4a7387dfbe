import type { Entry } from "../../../runtime/entry.ts";
import type { Outcome, Success } from "../../../runtime/outcome.ts";
import type { Client } from "../client.ts";
import { protocolError } from "../errors.ts";

/** What a resource read or a prompt asks of the pipeline, and what becomes of the answer. */
export interface Plan {
  readonly entry: Entry;
  readonly args: object;
  readonly resultOf: (success: Success) => object;
}

/** Throws a `ProtocolError` where the params name nothing. */
export type Planner = (client: Client, params: never) => Plan;

/** The request's result. It throws a failure, as a `ProtocolError`. */
export function finish(plan: Plan, outcome: Outcome): object {
  if (outcome.status === "error") throw protocolError(outcome);
  return outcome.status === "reply" ? outcome.result : plan.resultOf(outcome);
}
