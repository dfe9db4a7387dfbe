import { RateLimiterRedis, RateLimiterRes } from "rate-limiter-flexible";
import type { Json } from "../../../runtime/codecs/json.ts";
import { stackOf } from "../../../runtime/errors.ts";
import type { MakeLimiter } from "../../../runtime/pipeline/rate-limits.ts";
import type { MemoryStore } from "../memory.ts";
import type { TaskQueue } from "../task-queue.ts";
import { Link, type Address } from "./link.ts";

/** The key lives this long after its last use. */
const signingKeyMs = 7 * 86_400_000;

/** The library's own script rounds a window to whole seconds. This one reads it as milliseconds. */
const chargeScript = `
local used = redis.call("INCRBY", KEYS[1], ARGV[1])
if used == 1 then redis.call("PEXPIRE", KEYS[1], ARGV[2]) end
return { used, used >= tonumber(ARGV[3]) and redis.call("PTTL", KEYS[1]) or 0 }`;

const agreeScript = `
local key = redis.call("GET", KEYS[1]) or ARGV[1]
redis.call("SET", KEYS[1], key, "PX", ARGV[2])
return key`;

interface Stored {
  readonly value: Json;
  readonly runId: string;
}

/** The shared half of the store. Subscribers, and the limits of last resort, are `local`'s. */
export class RedisStore {
  readonly #link: Link;
  readonly #local: MemoryStore;
  readonly #replica = crypto.randomUUID();
  readonly #agree: (keys: string[], offer: string, ttlMs: number) => Promise<string>;
  #signingKey = crypto.getRandomValues(new Uint8Array(32)).toBase64();

  constructor(address: Address, local: MemoryStore) {
    this.#local = local;
    this.#link = new Link(address, (text) => this.#hear(text));
    this.#agree = this.#link.script<string>("agree", agreeScript);
  }

  readonly limiter: MakeLimiter = (name, rate) => {
    const fallback = this.#local.limiter(name, rate);
    const shared = new RateLimiterRedis({
      storeClient: this.#link.client,
      keyPrefix: `${this.#link.prefix}:limit:${name}`,
      points: rate.calls,
      duration: rate.windowMs,
      customIncrTtlLuaScript: chargeScript,
      // A caller who is over the limit costs Redis nothing until the window ends.
      inMemoryBlockOnConsumed: rate.calls,
    });
    return (callerId) => {
      // Always charged, so that an outage hands nobody a fresh allowance.
      const localWait = fallback(callerId);
      const charge = (): Promise<number> => shared.consume(callerId).then(() => 0, waitOf);
      return this.#link.run(charge).catch(() => localWait);
    };
  };

  async put(key: string, value: Json, ttlMs: number): Promise<void> {
    const text = JSON.stringify({ value, runId: await this.#link.runId() } satisfies Stored);
    await this.#link.run(() => this.#link.client.set(this.#key(key), text, "PX", Math.ceil(ttlMs)));
  }

  async get(key: string): Promise<Json | undefined> {
    return parse(await this.#link.run(() => this.#link.client.get(this.#key(key))))?.value;
  }

  /** A Redis that has restarted may have brought back a value that was already taken. */
  async take(key: string): Promise<Json | undefined> {
    const stored = parse(await this.#link.run(() => this.#link.client.getdel(this.#key(key))));
    return stored?.runId === (await this.#link.runId()) ? stored.value : undefined;
  }

  /** Offers the key that it last saw, so that what was signed outlasts a Redis that was emptied. */
  async signingKey(): Promise<Uint8Array> {
    const keys = [`${this.#link.prefix}:signing-key`];
    this.#signingKey = await this.#agree(keys, this.#signingKey, signingKeyMs);
    return Uint8Array.fromBase64(this.#signingKey);
  }

  /** Tells the other replicas, if they can be reached. */
  broadcast(topic: string, message: Json): void {
    this.#link.publish(JSON.stringify([this.#replica, topic, message])).catch(() => {});
  }

  async openQueue(): Promise<TaskQueue> {
    return new (await import("./queue.ts")).RedisQueue(this.#link);
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  #key(key: string): string {
    return `${this.#link.prefix}:value:${key}`;
  }

  #hear(text: string): void {
    try {
      const [sender, topic, message] = JSON.parse(text) as [string, string, Json];
      if (sender !== this.#replica) this.#local.publish(topic, message);
    } catch (error) {
      this.#link.log.write("error", "a replica's notice", { error: stackOf(error) });
    }
  }
}

function parse(text: string | null): Stored | undefined {
  return text === null ? undefined : (JSON.parse(text) as Stored);
}

/** The library rejects both for a caller who is over the limit and for a failure. */
function waitOf(refusal: unknown): number {
  if (refusal instanceof RateLimiterRes) return Math.max(1, refusal.msBeforeNext);
  throw refusal;
}
