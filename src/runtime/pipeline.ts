// The one boundary. Every call, from any transport, passes here:
// look up → mode → scopes → rate limit → decode → confirm → middleware → method → encode → log.
import { decodeAnswers, decodeCall } from "./arguments.ts";
import { Call, type CallRequest, type Channel } from "./call.ts";
import { nearest } from "./codecs/nearest.ts";
import type { Context } from "./context.ts";
import type { Entry } from "./entry.ts";
import { ToolError } from "./errors.ts";
import type { RateLimits } from "./limits.ts";
import type { Tool } from "./operations.ts";
import type { Failure, Outcome, Reply } from "./outcome.ts";
import { perform, type Performer } from "./perform.ts";
import type { Policy } from "./policy.ts";
import type { Recorder } from "./recorder.ts";
import type { Registry } from "./registry.ts";

/** The confirm step, for an operation with `@confirm` or an `Elicit` parameter. */
export interface Asking {
  /** Takes its own argument out of `call.sent`. True if an earlier round has paid for the call. */
  resume(call: Call): Promise<boolean>;
  /** Sets `call.responses`, or gives the question to send, or throws the refusal. */
  settle(call: Call): Promise<Reply | undefined>;
}

export interface PipelineParts extends Performer {
  readonly registry: Registry;
  readonly policy: Policy;
  readonly rateLimits: RateLimits;
  readonly recorder: Recorder;
  readonly limits: Performer["limits"] & { readonly maxInFlight: number };
  readonly makeContext: (call: Call) => Context;
  readonly asking: () => Promise<Asking>;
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
        const performing = request.defer ? request.defer(call) : perform(call, this.#parts);
        outcome = performing instanceof Promise ? await performing : performing;
      }
    } catch (thrown) {
      outcome = recorder.failure(call, thrown);
    }
    try {
      if (call.disposables) await call.disposables.disposeAsync();
    } catch (thrown) {
      const failure = recorder.failure(call, thrown, "did run, but cleaning up after it failed");
      if (outcome.status !== "error") outcome = failure;
    }
    clearTimeout(call.timer);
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
