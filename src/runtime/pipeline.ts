// The one boundary. Every call, from any transport, passes here:
// look up → mode → scopes → rate limit → decode → confirm → middleware → method → encode → log.
import { decodeAnswers, decodeCall } from "./arguments.ts";
import { Call, type CallRequest, type Channel } from "./call.ts";
import { nearest } from "./codecs/nearest.ts";
import type { Context } from "./context.ts";
import { isTool, type Entry, type Source } from "./entry.ts";
import { ToolError } from "./errors.ts";
import type { RateLimits } from "./limits.ts";
import { runMiddleware, type MiddlewareCall } from "./middleware.ts";
import type { Tool } from "./operations.ts";
import { Reply, type Failure, type Outcome } from "./outcome.ts";
import type { Policy } from "./policy.ts";
import type { Recorder } from "./recorder.ts";
import type { Registry } from "./registry.ts";
import { measureResult, projectResult } from "./results.ts";

/** The confirm step, for an operation with `@confirm` or an `Elicit` parameter. */
export interface Asking {
  /** Takes its own argument out of `call.sent`. True if an earlier round has paid for the call. */
  resume(call: Call): Promise<boolean>;
  /** Sets `call.responses`, or gives the question to send, or throws the refusal. */
  settle(call: Call): Promise<Reply | undefined>;
}

export interface PipelineParts {
  readonly registry: Registry;
  /** The server's own source, whose middleware wraps every call. */
  readonly home: () => Source;
  readonly policy: Policy;
  readonly rateLimits: RateLimits;
  readonly recorder: Recorder;
  readonly limits: {
    readonly timeout: number;
    readonly taskTimeout: number;
    readonly maxDepth: number;
    readonly maxResultBytes: number;
    readonly maxInFlight: number;
  };
  readonly makeContext: (call: Call) => Context;
  readonly asking: () => Promise<Asking>;
  /** Runs a `@worker` method on a thread, and gives its projected result. */
  readonly offload: (call: Call) => Promise<unknown>;
  /** Wraps a call in a span, or just runs it. */
  readonly trace: (call: Call, run: (call: Call) => Promise<Outcome>) => Promise<Outcome>;
}

export class Pipeline {
  readonly #parts: PipelineParts;
  /** Calls whose methods have not settled, though they may have been answered. */
  readonly #running = new Set<Call>();
  #closed = false;

  constructor(parts: PipelineParts) {
    this.#parts = parts;
  }

  get inFlight(): number {
    return this.#running.size;
  }

  findTool(name: string, channel: Channel): Entry<Tool> | undefined {
    const entry = this.#parts.registry.find("tool", name);
    const isKnown = entry && (channel === "execute" || this.#parts.policy.isPublished(entry));
    return isKnown ? entry : undefined;
  }

  callTool(name: string, request: CallRequest): Promise<Outcome> {
    const entry = this.findTool(name, request.channel);
    if (entry) return this.run(this.prepare(entry, request));
    return Promise.resolve(this.#toolNotFound(name, request));
  }

  /** Makes a call that can be cancelled, for `run`. */
  prepare(entry: Entry, request: CallRequest): Call {
    return new Call(entry, request, this.#parts.makeContext);
  }

  /** Never rejects. */
  run(call: Call): Promise<Outcome> {
    return this.#parts.trace(call, this.#answer);
  }

  /** Resolves once the methods that are running now have settled. */
  async settled(which: (call: Call) => boolean = () => true): Promise<void> {
    const calls = [...this.#running].filter(which);
    await Promise.all(calls.map((call) => (call.settled ??= Promise.withResolvers()).promise));
  }

  /** Stops the calls that are left, and refuses new ones. */
  close(): void {
    this.#closed = true;
    for (const call of this.#running) call.stop("unavailable", "The server is shutting down.");
  }

  /** Answers with whichever comes first: the method's end, or a timeout or cancellation. */
  readonly #answer = (call: Call): Promise<Outcome> =>
    new Promise((resolve) => {
      const { recorder } = this.#parts;
      const { signal } = call.request;
      const started = performance.now();
      const cancel = signal && ((): void => call.cancel());
      const answer = (outcome: Outcome): void => {
        call.onStop = undefined;
        if (cancel) signal.removeEventListener("abort", cancel);
        recorder.finished(call, outcome, started);
        resolve(outcome);
      };
      if (signal?.aborted) call.cancel();
      else if (cancel) signal.addEventListener("abort", cancel);
      call.onStop = (reason) => answer(recorder.failure(call, reason));
      void this.#pass(call, (outcome) =>
        call.onStop ? answer(outcome) : recorder.finishedLate(call, outcome),
      );
    });

  async #pass(call: Call, done: (outcome: Outcome) => void): Promise<void> {
    const { rateLimits, recorder, limits } = this.#parts;
    const { entry, request } = call;
    let outcome: Outcome | undefined;
    try {
      this.#permit(call);
      const asking = entry.asksFirst && !request.admitted ? await this.#parts.asking() : undefined;
      const isPaid = request.admitted !== undefined || (asking && (await asking.resume(call)));
      const charging = isPaid ? undefined : rateLimits.charge(call);
      if (charging) await charging;
      decodeCall(call, limits.maxDepth);
      if (asking) outcome = await asking.settle(call);
      if (!outcome) {
        if (entry.asksFirst) decodeAnswers(call);
        if (call.stopped) throw call.stopped;
        const performing = request.defer ? request.defer(call) : this.#perform(call);
        outcome = performing instanceof Promise ? await performing : performing;
      }
    } catch (thrown) {
      outcome = recorder.failure(call, thrown);
    }
    if (call.disposables) {
      try {
        await call.disposables.disposeAsync();
      } catch (thrown) {
        outcome = recorder.failure(call, thrown);
      }
    }
    this.#running.delete(call);
    done(outcome);
    call.settled?.resolve();
  }

  /** Checks the mode and the scopes, and takes a slot. */
  #permit(call: Call): void {
    const { policy, limits } = this.#parts;
    const denial = policy.denial(call.entry, call.caller);
    if (denial) throw new ToolError(denial, { code: "permission_denied" });
    if (this.#closed) throw new ToolError("The server has shut down.", { code: "unavailable" });
    if (this.#running.size >= limits.maxInFlight && !call.request.admitted) {
      throw new ToolError(
        `The server is busy with ${limits.maxInFlight} calls (maxInFlight). Try again shortly.`,
        { code: "unavailable" },
      );
    }
    this.#running.add(call);
  }

  /** Middleware, method and encoding. A method that returns at once needs no timer. */
  #perform(call: Call): Outcome | Promise<Outcome> {
    const { limits, offload } = this.#parts;
    const home = this.#parts.home();
    const { entry } = call;
    const tool = isTool(entry) ? entry.operation : undefined;
    // A thread has to project its result before it can send it back.
    let projected: { readonly data: unknown } | undefined;
    const method = (): unknown => {
      if (call.stopped) throw call.stopped;
      call.begun = true;
      if (!tool?.worker) return entry.operation.call(call.args, call);
      return offload(call).then((data) => (projected = { data }).data);
    };
    const encode = (value: unknown): Outcome => {
      const isProjected = projected !== undefined && projected.data === value;
      const data = isProjected ? value : projectResult(entry, value, limits.maxDepth);
      return data instanceof Reply ? data : measureResult(entry, data, limits.maxResultBytes);
    };

    const own = entry.source === home ? [] : entry.source.middleware;
    const chain = own.length === 0 ? home.middleware : [...home.middleware, ...own];
    const value = chain.length === 0 ? method() : runMiddleware(chain, viewOf(call), method);
    if (!isThenable(value)) return encode(value);
    const timeoutMs = entry.timeoutMs ?? (tool?.task ? limits.taskTimeout : limits.timeout);
    return withTimeout(call, value, timeoutMs).then(encode);
  }

  #toolNotFound(name: string, request: CallRequest): Failure {
    const { registry, policy, recorder } = this.#parts;
    recorder.notFound(name, request);
    // Suggest only what this caller could list.
    const known = registry
      .all("tool")
      .filter((entry) => this.findTool(entry.name, request.channel))
      .filter((entry) => !policy.denial(entry, request.caller));
    const shown = name.slice(0, 100);
    const suggestion = nearest(
      shown,
      known.map((entry) => entry.name),
    );
    const hint = suggestion ? ` Did you mean ${suggestion}?` : "";
    const message = `There is no tool named ${JSON.stringify(shown)}.${hint}`;
    const code = "tool_not_found";
    return {
      status: "error",
      error: { code, message },
      rpc: { code: -32602, message, data: { code } },
    };
  }
}

async function withTimeout(call: Call, work: PromiseLike<unknown>, ms: number): Promise<unknown> {
  const timer = setTimeout(timeOut, ms, call, ms);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
  }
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
    name,
    mode,
    arguments: call.args as MiddlewareCall["arguments"],
    caller: call.caller,
    get signal() {
      return call.signal;
    },
  };
}
