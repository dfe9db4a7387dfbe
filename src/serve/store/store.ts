import type { Json } from "../../runtime/codecs/json.ts";
import type { MakeLimiter } from "../../runtime/pipeline/rate-limits.ts";
import type { TaskQueue } from "./task-queue.ts";

/**
 * What replicas share: in memory for one, in Redis for several. All of it expires or is bounded.
 * Where it cannot be reached, a method rejects with a `ToolError` whose code is `unavailable`.
 */
export interface Store extends AsyncDisposable {
  readonly limiter: MakeLimiter;
  /** @param owner - A caller's id. One who floods the store then pushes out only their own values. */
  put(key: string, value: Json, ttlMs: number, owner?: string): Promise<void>;
  get(key: string): Promise<Json | undefined>;
  /** Gets and deletes in one step, so that of two takers only one has the value. */
  take(key: string): Promise<Json | undefined>;
  /** 32 random bytes, the same on every replica. Ask each time: they change if Redis is emptied. */
  signingKey(): Promise<Uint8Array>;
  /** Reaches this process's own subscribers even while the others cannot be reached. */
  publish(topic: string, message: Json): void;
  /** Gives the function that unsubscribes. */
  subscribe(topic: string, listener: (message: Json) => void): () => void;
  /** Opens the queue of tasks, which the caller then owns. */
  openQueue(): Promise<TaskQueue>;
}
