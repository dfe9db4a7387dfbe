import type { Call } from "./call.ts";
import type { Rate } from "./codecs/units.ts";
import { ToolError } from "./errors.ts";

/** Charges a caller one call. Gives 0, or the milliseconds until they may call again. */
export type Limiter = (callerId: string) => number | Promise<number>;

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

  /** Throws `rate_limited`. It gives a promise only where a limiter is remote. */
  charge(call: Call): void | Promise<void> {
    const charged =
      call.request.channel === "http" ? this.#take("server", this.#serverRate, call) : undefined;
    const { kind, name, facet = "", rate } = call.entry;
    if (!rate) return charged;
    const own = (): void | Promise<void> =>
      this.#take(`${kind}:${name}:${facet}:${rate.calls}/${rate.windowMs}`, rate, call);
    return charged ? charged.then(own) : own();
  }

  #take(name: string, rate: Rate, call: Call): void | Promise<void> {
    const limiter = this.#limiters.getOrInsertComputed(name, () => this.#make(name, rate));
    const wait = limiter(call.caller.id);
    if (typeof wait === "number") return refuseIfWaiting(wait, rate);
    return wait.then((milliseconds) => refuseIfWaiting(milliseconds, rate));
  }
}

function refuseIfWaiting(waitMs: number, { calls, windowMs }: Rate): void {
  if (waitMs === 0) return;
  throw new ToolError(
    `The limit is ${calls} per ${windowMs / 1000} s. Try again in ${Math.ceil(waitMs / 1000)} s.`,
    { code: "rate_limited" },
  );
}
