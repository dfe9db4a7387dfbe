import type { Json } from "../../runtime/codecs/json.ts";
import type { MakeLimiter } from "../../runtime/pipeline/rate-limits.ts";
import { ExpiringMap } from "./expiring-map.ts";
import type { Store } from "./store.ts";
import type { TaskQueue } from "./task-queue.ts";

/** The most callers that one limit tracks, and the most values kept. The oldest give way. */
const capacity = 50_000;

/** Of one owner's values, only this many of the latest are kept. */
const ownerCapacity = 2000;

export class MemoryStore implements Store {
  readonly #values = new ExpiringMap<Json>(capacity);
  readonly #keysByOwner = new ExpiringMap<Set<string>>(capacity);
  readonly #listeners = new Map<string, Set<(message: Json) => void>>();
  #signingKey: Uint8Array | undefined;

  readonly limiter: MakeLimiter = (_, { calls, windowMs }) => {
    const windows = new ExpiringMap<{ used: number; readonly end: number }>(capacity);
    return (callerId) => {
      const now = performance.now();
      const window = windows.get(callerId, now);
      if (window) return ++window.used > calls ? window.end - now : 0;
      windows.set(callerId, { used: 1, end: now + windowMs }, windowMs, now);
      return 0;
    };
  };

  async put(key: string, value: Json, ttlMs: number, owner?: string): Promise<void> {
    this.#values.set(key, value, ttlMs);
    if (owner === undefined) return;
    const keys = this.#keysByOwner.get(owner) ?? new Set();
    keys.delete(key);
    this.#keysByOwner.set(owner, keys.add(key), ttlMs);
    for (const oldest of keys.values().take(keys.size > ownerCapacity ? 1 : 0)) {
      keys.delete(oldest);
      this.#values.delete(oldest);
    }
  }

  async get(key: string): Promise<Json | undefined> {
    return this.#values.get(key);
  }

  async take(key: string): Promise<Json | undefined> {
    const value = this.#values.get(key);
    this.#values.delete(key);
    return value;
  }

  async signingKey(): Promise<Uint8Array> {
    return (this.#signingKey ??= crypto.getRandomValues(new Uint8Array(32)));
  }

  publish(topic: string, message: Json): void {
    for (const listener of this.#listeners.get(topic) ?? []) listener(message);
  }

  subscribe(topic: string, listener: (message: Json) => void): () => void {
    const listeners = this.#listeners.getOrInsertComputed(topic, () => new Set()).add(listener);
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(topic);
    };
  }

  async openQueue(): Promise<TaskQueue> {
    return new (await import("./memory-queue.ts")).MemoryQueue();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#listeners.clear();
  }
}
