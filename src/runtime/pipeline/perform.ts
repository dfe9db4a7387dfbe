// The steps of an admitted call: middleware → method (with timeout) → encode.
import { isTool, methodOf, type Source } from "../entry.ts";
import { runMiddleware, type MiddlewareCall } from "../middleware.ts";
import type { Soon } from "../soon.ts";
import type { Call } from "./call.ts";
import { Reply, type Outcome } from "./outcome.ts";
import { measureResult, type ResultLimits } from "./result-size.ts";
import { projectResult } from "./results.ts";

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

const resolved = Promise.resolve();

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
  let isDone = false;
  const encoded = Promise.resolve(value).then((settled) => {
    isDone = true;
    return encode(call, settled, limits);
  });
  // By the next microtask, an async method that waited for nothing is done, and needs no timer.
  void resolved.then(() => isDone || startTimer(call, limits));
  return encoded;
}

/** `InFlight` clears it. */
function startTimer(call: Call, limits: Performer["limits"]): void {
  const { entry } = call;
  const isTask = isTool(entry) && entry.operation.task;
  const ms = entry.timeoutMs ?? (isTask ? limits.taskTimeout : limits.timeout);
  const timeOut = (): void =>
    call.stop("timeout", `${entry.name} did not finish within ${ms / 1000} s.`);
  call.timer = setTimeout(timeOut, ms);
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
