// The answer to a question comes in a POST of its own, which may reach any replica.
import type { JSONRPCResponse } from "@modelcontextprotocol/server";
import type { Json } from "../../../runtime/codecs/json.ts";
import type { Store } from "../../store/store.ts";
import type { StoredSession } from "./stored-session.ts";

interface Waiting {
  readonly sessionKey: string;
  readonly deliver: (answer: JSONRPCResponse) => void;
}

export class AnswerRelay {
  readonly #store: Store;
  /** By the id that the question went out under. */
  readonly #waiting = new Map<unknown, Waiting>();

  constructor(store: Store) {
    this.#store = store;
    store.subscribe("answer", (message) => {
      const [sessionKey, answer] = message as unknown as [string, JSONRPCResponse];
      const waiting = this.#waiting.get(answer.id);
      // Only the caller who was asked can answer.
      if (waiting?.sessionKey !== sessionKey) return;
      this.#waiting.delete(answer.id);
      waiting.deliver(answer);
    });
  }

  /** Gives the id to ask under, which no other call on any replica has. */
  expect(session: StoredSession, deliver: Waiting["deliver"]): string {
    const id = crypto.randomUUID();
    this.#waiting.set(id, { sessionKey: session.key, deliver });
    return id;
  }

  forget(id: string): void {
    this.#waiting.delete(id);
  }

  pass(session: StoredSession, answer: JSONRPCResponse): void {
    this.#store.publish("answer", [session.key, answer as Json]);
  }
}
