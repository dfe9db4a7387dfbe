// A ticket is random, expires, works once, and only for the call that it was issued for.
import type { Json } from "../../runtime/codecs/json.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import type { Store } from "../store/store.ts";
import { bindingOf } from "./binding.ts";

/** How long the person has to answer. */
export const answerWithinMs = 600_000;

/** What the person has said so far, by question: what they entered, or `null` if they declined. */
export type Answers = Readonly<Record<string, Json>>;

export async function issueTicket(store: Store, call: Call, answers: Answers): Promise<string> {
  const ticket = crypto.randomUUID();
  // An allowance of their own, or a busy caller's tickets would push out its subscriptions.
  await store.put(keyOf(ticket, call), answers, answerWithinMs, `tickets:${call.caller.id}`);
  return ticket;
}

export async function redeemTicket(
  store: Store,
  call: Call,
  ticket: unknown,
): Promise<Answers | undefined> {
  if (typeof ticket !== "string" || ticket.length > 100) return undefined;
  return (await store.take(keyOf(ticket.trim(), call))) as Answers | undefined;
}

/** The call is part of the key, so that trying a ticket on another neither works nor spends it. */
function keyOf(ticket: string, { caller, entry, sent }: Call): string {
  return `ticket:${bindingOf(caller, entry, sent)}:${ticket}`;
}
