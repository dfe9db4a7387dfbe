// The one boundary. Every call, from any transport, passes here:
// look up → mode → scopes → rate limit → decode → confirm → middleware → method → encode → log.
import { nearest } from "../codecs/nearest.ts";
import type { Context } from "../context.ts";
import type { Entry } from "../entry.ts";
import type { Tool } from "../operations.ts";
import type { Registry } from "../registry.ts";
import { rpcCodes } from "../rpc-error.ts";
import { andThen, type Soon } from "../soon.ts";
import { decodeAnswers, decodeCall } from "./arguments.ts";
import { Call, type CallRequest, type Channel } from "./call.ts";
import type { InFlight } from "./in-flight.ts";
import type { Failure, Outcome, Reply } from "./outcome.ts";
import { perform, type Performer } from "./perform.ts";
import type { Policy } from "./policy.ts";
import type { RateLimits } from "./rate-limits.ts";
import type { Recorder } from "./recorder.ts";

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
  readonly inFlight: InFlight;
  readonly makeContext: (call: Call) => Context;
  readonly asking: () => Promise<Asking>;
  /** Wraps a call in a span, or just runs it. */
  readonly trace: (call: Call, run: (call: Call) => Soon<Outcome>) => Soon<Outcome>;
}

export class Pipeline {
  readonly #parts: PipelineParts;

  constructor(parts: PipelineParts) {
    this.#parts = parts;
  }

  findTool(name: string, channel: Channel): Entry<Tool> | undefined {
    const entry = this.#parts.registry.find("tool", name);
    const isKnown = entry && (channel === "execute" || this.#parts.policy.isPublished(entry));
    return isKnown ? entry : undefined;
  }

  callTool(name: string, request: CallRequest): Soon<Outcome> {
    const entry = this.findTool(name, request.channel);
    return entry ? this.run(this.prepare(entry, request)) : this.#toolNotFound(name, request);
  }

  /** Makes a call that can be cancelled, for `run`. */
  prepare(entry: Entry, request: CallRequest): Call {
    return new Call(entry, request, this.#parts.makeContext);
  }

  /** Never fails. A call that has nothing to wait for is answered at once, and costs no promise. */
  run(call: Call): Soon<Outcome> {
    return this.#parts.trace(call, this.#answer);
  }

  readonly #answer = (call: Call): Soon<Outcome> => {
    const { recorder, inFlight } = this.#parts;
    if (call.request.signal?.aborted) call.cancel();
    const started = performance.now();
    let outcome: Soon<Outcome>;
    try {
      outcome = this.#pass(call);
    } catch (thrown) {
      outcome = recorder.failure(call, thrown);
    }
    if (outcome instanceof Promise) return inFlight.wait(call, outcome, started);
    recorder.finished(call, outcome, started);
    inFlight.release(call);
    return outcome;
  };

  // Refusals are returned, as throwing one would cost several times the whole call.
  #pass(call: Call): Soon<Outcome> {
    const { policy, inFlight, recorder } = this.#parts;
    const message = policy.denial(call.entry, call.caller);
    const refusal = message ? { code: "permission_denied", message } : inFlight.takeSlot(call);
    if (refusal) return recorder.refusal(refusal);
    const asks = call.entry.asksFirst && !call.request.admitted;
    const admitting = asks ? this.#admitAndAsk(call) : this.#admit(call);
    return andThen(admitting, (early) => early ?? this.#begin(call));
  }

  /** Charges the rate limits, then decodes. It waits only where a limiter is remote. */
  #admit(call: Call, isPaid = call.request.admitted !== undefined): Soon<Failure | undefined> {
    const { rateLimits, limits, recorder } = this.#parts;
    return andThen(isPaid ? undefined : rateLimits.charge(call), (limited) => {
      const refusal = limited ?? decodeCall(call, limits.maxDepth);
      return refusal && recorder.refusal(refusal);
    });
  }

  async #admitAndAsk(call: Call): Promise<Failure | Reply | undefined> {
    const asking = await this.#parts.asking();
    return (await this.#admit(call, await asking.resume(call))) ?? asking.settle(call);
  }

  #begin(call: Call): Soon<Outcome> {
    if (call.entry.asksFirst) decodeAnswers(call);
    if (call.stopped) throw call.stopped;
    return call.request.defer ? call.request.defer(call) : perform(call, this.#parts);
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
      rpc: { code: rpcCodes.invalidParams, message, data: { code } },
    };
  }
}
