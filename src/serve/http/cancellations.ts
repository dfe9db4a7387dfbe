import type { Caller } from "../../runtime/caller.ts";
import type { Core } from "../core.ts";
import type { RequestId } from "../wire/json-rpc.ts";

/** Legacy HTTP cancels by a second POST, which may reach another replica. */
export interface Cancellations {
  /** Gives the function that stops watching. */
  watch(caller: Caller, session: string, id: RequestId, cancel: () => void): () => void;
  /** Only the caller who made a call can cancel it. */
  cancel(caller: Caller, session: string, id: RequestId): void;
}

interface Watch {
  readonly callerId: string;
  readonly session: string;
  readonly id: RequestId;
  readonly cancel: () => void;
}

export function createCancellations(core: Core): Cancellations {
  // Cancelling is rare and the set is at most maxInFlight, so a scan beats making a key per call.
  const watches = new Set<Watch>();
  core.store.subscribe("cancel", (message) => {
    const [callerId, session, id] = message as [string, string, RequestId];
    for (const watch of watches) {
      if (watch.id === id && watch.callerId === callerId && watch.session === session)
        watch.cancel();
    }
  });
  return {
    watch(caller, session, id, cancel) {
      const watch = { callerId: caller.id, session, id, cancel };
      watches.add(watch);
      return () => void watches.delete(watch);
    },
    cancel: (caller, session, id) => core.store.publish("cancel", [caller.id, session, id]),
  };
}
