// What is kept of a task, in memory or in Redis: plain JSON.
import type { Caller } from "../../runtime/caller.ts";
import type { CallError } from "../../runtime/errors.ts";
import type { Channel, Responses } from "../../runtime/pipeline/call.ts";
import { type RpcError, rpcCodes } from "../../runtime/rpc-error.ts";
import type { McpSnapshot } from "../context/detached.ts";
import type { Filed, Queued } from "../store/task-queue.ts";
import type { ToolResult } from "../wire/tool-result.ts";

export interface Task extends Filed {
  readonly tool: string;
  /** Its owner must still have these to see it. */
  readonly scopes: readonly string[];
  /** It is `read` or `@idempotent`, so it may be run again when a run is cut short. */
  readonly isRepeatable: boolean;
  readonly createdAt: number;
  readonly updatedAt: number;
  /** Counts the questions that have been answered. Each round has one job. */
  readonly round: number;
  /** How many times this round has been started. */
  readonly runs: number;
  /** Who is running it. They change the record at every beat, to show that they live. */
  readonly runner?: string | undefined;
  readonly message?: string | undefined;
  readonly question?: Question | undefined;
  readonly end?: End | undefined;
}

export type End =
  | { readonly status: "completed"; readonly result: ToolResult }
  /** `fault` is how a client with no tasks extension learns of a failure that is mcpgen's own. */
  | { readonly status: "failed"; readonly error: RpcError; readonly fault?: CallError }
  | { readonly status: "cancelled" };

export interface InputRequest {
  readonly method: string;
  readonly params?: object;
}

export interface Question {
  /** What is still unanswered, by the key that the client sees. */
  readonly open: Readonly<Record<string, { readonly key: string; readonly request: InputRequest }>>;
  /** What has been answered, by the method's own keys. */
  readonly answers: Readonly<Record<string, unknown>>;
  readonly requestState: string | undefined;
  /** The call to make again, with the answers. */
  readonly order: Order;
}

/** An admitted call: all that any replica needs to run it. */
export interface Order {
  readonly channel: Channel;
  readonly caller: Caller;
  /** The replica that took the call, if it kept the caller's claims to itself. */
  readonly holder?: string;
  readonly arguments: unknown;
  readonly responses: Responses;
  readonly mcp: McpSnapshot;
  readonly canAsk: boolean;
  /** Its client has no tasks extension, and so waits for it, and hears progress and logs. */
  readonly isAwaited: boolean;
  /** The queue's epoch when the task was made, or last asked. */
  readonly epoch: string;
  /** The keys of earlier rounds' questions, which the protocol forbids to use again. */
  readonly usedKeys: readonly string[];
}

export interface Job extends Queued {
  /** The record as this round begins. */
  readonly task: Task;
  readonly order: Order;
}

/** A task that ended by no doing of its method's. */
export function failure(message: string, code = "tool_execution_failed"): End {
  const error = { code: rpcCodes.internalError, message, data: { code } };
  return { status: "failed", error, fault: { code, message } };
}

export function describeProgress(done: number, total?: number, message?: string): string {
  const amount = total ? `${Math.floor((100 * done) / total)}%` : String(done);
  return message ? `${amount}: ${message.slice(0, 500)}` : amount;
}
