import type { Call } from "../../runtime/call.ts";
import type { Caller } from "../../runtime/caller.ts";
import { makeCaller, type Core } from "../core.ts";
import { ExpiringMap } from "../store/expiring-map.ts";
import { retentionMs } from "../store/task-queue.ts";
import type { Order } from "./task.ts";

const credentialKey = /"[^"]*(token|secret|password|key|credential)[^"]*":/i;

/**
 * Keeps tokens out of Redis. A verified JWT's claims travel with a task. What the user's own code
 * put in a caller may be a credential, so it stays in this process, and the task runs here.
 */
export class HeldClaims {
  readonly #core: Core;
  readonly #callers: ExpiringMap<Caller>;

  constructor(core: Core) {
    this.#core = core;
    this.#callers = new ExpiringMap(core.settings.maxInFlight * 20);
  }

  pack(taskId: string, { caller, request }: Call): Pick<Order, "caller" | "isHeld"> {
    const isFromJwt = this.#core.stepsUp && request.peer?.mcp !== undefined;
    const canTravel = isFromJwt
      ? !credentialKey.test(JSON.stringify(caller.claims))
      : Object.keys(caller.claims).length === 0;
    if (canTravel) return { caller, isHeld: false };
    this.#callers.set(taskId, caller, retentionMs.open);
    return { caller: { ...caller, claims: {} }, isHeld: true };
  }

  /** The whole caller, unless another replica holds the claims. */
  unpack(taskId: string, order: Order): Caller | undefined {
    return order.isHeld ? this.#callers.get(taskId) : makeCaller(order.caller);
  }

  release(taskId: string): void {
    this.#callers.delete(taskId);
  }
}
