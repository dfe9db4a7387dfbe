import type { Caller } from "../../runtime/caller.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import { makeCaller, type Core } from "../core.ts";
import { ExpiringMap } from "../store/expiring-map.ts";
import { retentionMs } from "../store/task-queue.ts";
import type { Order } from "./task.ts";

const credentialKey = /"[^"]*(token|secret|password|key|credential)[^"]*":/i;

/** How often a replica that holds claims tells the others that it lives, and how long they believe it. */
const life = { beatMs: 2000, lastsMs: 60_000 };

/**
 * Keeps tokens out of Redis. A verified JWT's claims travel with a task. What the user's own code
 * put in a caller may be a credential, so it stays in this process, and the task runs here.
 */
export class HeldClaims implements Disposable {
  readonly #core: Core;
  readonly #callers: ExpiringMap<Caller>;
  readonly #replica = crypto.randomUUID();
  #beat: NodeJS.Timeout | undefined;

  constructor(core: Core) {
    this.#core = core;
    this.#callers = new ExpiringMap(core.settings.maxInFlight * 20);
  }

  pack(taskId: string, { caller, request }: Call): Pick<Order, "caller" | "holder"> {
    const isFromJwt = this.#core.jwt !== undefined && request.peer?.mcp !== undefined;
    const canTravel = isFromJwt
      ? !credentialKey.test(JSON.stringify(caller.claims))
      : Object.keys(caller.claims).length === 0;
    if (canTravel) return { caller };
    this.#callers.set(taskId, caller, retentionMs.open);
    if (!this.#beat) {
      this.#beat = setInterval(() => this.#showLife(), life.beatMs).unref();
      this.#showLife();
    }
    return { caller: { ...caller, claims: {} }, holder: this.#replica };
  }

  /** The whole caller, unless another replica holds the claims. */
  unpack(taskId: string, order: Order): Caller | undefined {
    return order.holder ? this.#callers.get(taskId) : makeCaller(order.caller);
  }

  /** Whether a replica that still lives has the claims. It may be too busy to take the job yet. */
  async areElsewhere({ holder }: Order): Promise<boolean> {
    if (holder === undefined || holder === this.#replica) return false;
    return (await this.#core.store.get(`holder:${holder}`)) !== undefined;
  }

  release(taskId: string): void {
    this.#callers.delete(taskId);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#beat);
  }

  #showLife(): void {
    this.#core.store.put(`holder:${this.#replica}`, true, life.lastsMs).catch(() => {});
  }
}
