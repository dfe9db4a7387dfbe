import type { Rate } from "../codecs/units.ts";
import type { CallError } from "../errors.ts";
import { andThen, type Soon } from "../soon.ts";
import type { Call } from "./call.ts";

/** Charges a caller one call. Gives 0, or the milliseconds until they may call again. */
export type Limiter = (callerId: string) => Soon<number>;

export type MakeLimiter = (name: string, rate: Rate) => Limiter;

/** The rate-limit step: the server's limit for each HTTP caller, then the operation's own. */
export class RateLimits {
  readonly #serverRate: Rate;
  readonly #make: MakeLimiter;
  readonly #limiters = new Map<string, Limiter>();

  constructor(serverRate: Rate, make: MakeLimiter) {
    this.#serverRate = serverRate;
    this.#make = make;
  }

  /** Gives the refusal, if the caller is over either. */
  charge(call: Call): Soon<CallError | undefined> {
    const charged =
      call.request.channel === "http" ? this.#take("server", this.#serverRate, call) : undefined;
    const { kind, name, facet = "", rate } = call.entry;
    if (!rate) return charged;
    const own = `${kind}:${name}:${facet}:${rate.calls}/${rate.windowMs}`;
    return andThen(charged, (refusal) => refusal ?? this.#take(own, rate, call));
  }

  #take(name: string, rate: Rate, call: Call): Soon<CallError | undefined> {
    const limiter = this.#limiters.getOrInsertComputed(name, () => this.#make(name, rate));
    return andThen(limiter(call.caller.id), (waitMs) =>
      waitMs === 0 ? undefined : overLimit(rate, waitMs),
    );
  }
}

function overLimit({ calls, windowMs }: Rate, waitMs: number): CallError {
  return {
    code: "rate_limited",
    message: `The limit is ${calls} per ${windowMs / 1000} s. Try again in ${Math.ceil(waitMs / 1000)} s.`,
  };
}
