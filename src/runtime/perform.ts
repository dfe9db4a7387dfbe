// The steps of an admitted call: middleware → method (with timeout) → encode.
import type { Call } from "./call.ts";
import { isTool, methodOf, type Source } from "./entry.ts";
import { runMiddleware, type MiddlewareCall } from "./middleware.ts";
import { Reply, type Outcome } from "./outcome.ts";
import { measureResult, type ResultLimits } from "./result-size.ts";
import { projectResult } from "./results.ts";
import type { Soon } from "./soon.ts";

export interface Performer {
  /** The server's own source, whose middleware wraps every call. */
  readonly home: () => Source;
  readonly limits: ResultLimits & {
    readonly timeout: number;
    readonly taskTimeout: number;
    readonly maxDepth: number;
  };
  /** Runs a `@worker` method on a thread, and gives its projected result. */
  readonly offload: (call: Call) => Promise<unknown>;
}

/** A method that returns at once needs no timer. For the others, `InFlight` clears `call.timer`. */
export function perform(call: Call, performer: Performer): Soon<Outcome> {
  const { limits } = performer;
  const { entry } = call;
  const home = performer.home();
  const own = entry.source.middleware;
  const chain = entry.source === home ? own : [...home.middleware, ...own];
  const value =
    chain.length === 0
      ? invoke(call, performer)
      : runMiddleware(chain, viewOf(call), () => invoke(call, performer));
  if (!isThenable(value)) return encode(call, value, limits);
  const isTask = isTool(entry) && entry.operation.task;
  const timeoutMs = entry.timeoutMs ?? (isTask ? limits.taskTimeout : limits.timeout);
  call.timer = setTimeout(timeOut, timeoutMs, call, timeoutMs);
  return Promise.resolve(value).then((settled) => encode(call, settled, limits));
}

/** A thread has to project its result before it can send it back, so that is not done again. */
const projectedByThread = new WeakMap<Call, unknown>();

function invoke(call: Call, { offload }: Performer): unknown {
  const { entry } = call;
  if (call.stopped) throw call.stopped;
  call.begun = true;
  if (!isTool(entry) || !entry.operation.worker) return entry.operation.call(call.args, call);
  return offload(call).then((data) => {
    projectedByThread.set(call, data);
    return data;
  });
}

function encode(call: Call, value: unknown, limits: Performer["limits"]): Outcome {
  const { entry } = call;
  const isProjected = projectedByThread.has(call) && projectedByThread.get(call) === value;
  const data = isProjected
    ? value
    : projectResult(entry, value, limits.maxDepth, call.request.onlyJson);
  return data instanceof Reply ? data : measureResult(entry, data, limits);
}

function timeOut(call: Call, ms: number): void {
  call.stop("timeout", `${call.entry.name} did not finish within ${ms / 1000} s.`);
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === "function";
}

function viewOf(call: Call): MiddlewareCall {
  const { kind, name, mode } = call.entry;
  return {
    kind,
    method: methodOf(call.entry),
    name,
    mode,
    arguments: call.args as MiddlewareCall["arguments"],
    caller: call.caller,
    get signal() {
      return call.signal;
    },
  };
}
