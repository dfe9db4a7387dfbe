import type { Json } from "../../runtime/codecs/json.ts";
import type { MakeLimiter } from "../../runtime/limits.ts";

/**
 * What replicas share: in memory for one, in Redis for several. All of it expires or is bounded.
 * Where it cannot be reached, a method rejects with a `ToolError` whose code is `unavailable`.
 */
export interface Store extends AsyncDisposable {
  readonly limiter: MakeLimiter;
  put(key: string, value: Json, ttlMs: number): Promise<void>;
  get(key: string): Promise<Json | undefined>;
  /** Gets and deletes in one step, so that of two takers only one has the value. */
  take(key: string): Promise<Json | undefined>;
  /** 32 random bytes, the same on every replica. */
  signingKey(): Promise<Uint8Array>;
  /** Reaches this process's own subscribers even while the others cannot be reached. */
  publish(topic: string, message: Json): void;
  /** Gives the function that unsubscribes. */
  subscribe(topic: string, listener: (message: Json) => void): () => void;
}
