// A cancellation is a POST of its own, so it can overtake a request that waits for the SDK to load
// or for the store.
import type { Caller } from "../../../runtime/caller.ts";
import { isRecord } from "../../../runtime/codecs/json.ts";
import type { Core } from "../../core.ts";
import { createCancellations } from "../../http/cancellations.ts";
import { sessionHeader } from "../../http/session.ts";

/** Collects the ids in `body` that are cancelled, until it is disposed. */
export function watchEarlyCancellations(
  core: Core,
  { headers }: Request,
  caller: Caller,
  body: unknown,
): Disposable & { readonly cancelled: ReadonlySet<unknown> } {
  const cancelled = new Set<unknown>();
  const session = headers.get(sessionHeader);
  const watches = [body].flat().map((message) => {
    const id = isRecord(message) ? message.id : undefined;
    if (!session || (typeof id !== "string" && typeof id !== "number")) return undefined;
    return core.part(createCancellations).watch(caller, session, id, () => cancelled.add(id));
  });
  return { cancelled, [Symbol.dispose]: () => watches.forEach((unwatch) => unwatch?.()) };
}
