/** A map of bounded size whose entries expire, with no timers. */
export class ExpiringMap<Value> {
  readonly #entries = new Map<string, { readonly value: Value; readonly expiry: number }>();
  readonly #capacity: number;
  #sweepAt = 64;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string, now = performance.now()): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiry > now ? entry.value : undefined;
  }

  set(key: string, value: Value, ttlMs: number, now = performance.now()): void {
    this.#entries.delete(key);
    if (this.#entries.size >= Math.min(this.#sweepAt, this.#capacity)) this.#sweep(now);
    this.#entries.set(key, { value, expiry: now + ttlMs });
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  /** Drops what has expired, then the oldest. It leaves room, so that its cost is spread thin. */
  #sweep(now: number): void {
    for (const [key, { expiry }] of this.#entries) if (expiry <= now) this.#entries.delete(key);
    const excess = Math.max(0, Math.ceil(this.#entries.size - this.#capacity * 0.9));
    for (const key of this.#entries.keys().take(excess)) this.#entries.delete(key);
    this.#sweepAt = this.#entries.size * 2 + 64;
  }
}
