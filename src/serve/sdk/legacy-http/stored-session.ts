// What a legacy client sets for later requests. It is in the store, as those may reach any replica.
import type { Caller } from "../../../runtime/caller.ts";
import type { Store } from "../../store/store.ts";
import type { Subscriptions } from "../client.ts";

const { hash } = process.getBuiltinModule("node:crypto");

/** No request says that a session is over, so what it set is kept this long. */
export const keptMs = 30 * 24 * 3_600_000;

export class StoredSession implements Subscriptions {
  readonly id: string;
  readonly caller: Caller;
  readonly #store: Store;
  #key: string | undefined;

  constructor(store: Store, caller: Caller, id: string) {
    this.#store = store;
    this.caller = caller;
    this.id = id;
  }

  /** Another caller who sends the same id has another session. */
  get key(): string {
    return (this.#key ??= digest(JSON.stringify([this.caller.id, this.id])));
  }

  setLogLevel(level: string): Promise<void> {
    return this.#store.put(`log-level:${this.key}`, level, keptMs, `log-levels:${this.caller.id}`);
  }

  /** A call goes on without it, where the store cannot be reached. */
  logLevel(): Promise<unknown> {
    return this.#store.get(`log-level:${this.key}`).catch(() => undefined);
  }

  // A key for each URI: with a list, two subscriptions at once would overwrite each other.
  async add(uri: string): Promise<void> {
    await Promise.all([
      this.#store.put(watchedKey(uri), true, keptMs),
      this.#store.put(this.#subscriptionKey(uri), true, keptMs, `subscriptions:${this.caller.id}`),
    ]);
    this.#store.publish("subscription", [this.key, uri, true]);
  }

  async delete(uri: string): Promise<void> {
    const was = await this.#store.take(this.#subscriptionKey(uri));
    if (was) this.#store.publish("subscription", [this.key, uri, false]);
  }

  async has(uri: string): Promise<boolean> {
    return (await this.#store.get(this.#subscriptionKey(uri))) !== undefined;
  }

  #subscriptionKey(uri: string): string {
    return `subscription:${this.key}:${digest(uri)}`;
  }
}

/** False only if no session has subscribed to it, which spares asking about each. */
export async function isWatched(store: Store, uri: string): Promise<boolean> {
  return (await store.get(watchedKey(uri))) !== undefined;
}

/** These belong to no caller, so URIs share 4,096 of them: nobody can fill the store with more. */
function watchedKey(uri: string): string {
  return `watched:${digest(uri).slice(0, 2)}`;
}

function digest(text: string): string {
  return hash("sha256", text, "base64url");
}
