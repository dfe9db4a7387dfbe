import { addAbortListener } from "node:events";

/** Lets so many in at once. The rest wait in order, and one who gives up leaves nothing behind. */
export class Turns {
  readonly #waiting = new Set<() => void>();
  readonly #places: number;
  #taken = 0;

  constructor(places: number) {
    this.#places = places;
  }

  get isIdle(): boolean {
    return this.#taken === 0;
  }

  /** Gives a turn, which lasts until it is disposed. */
  async take(signal: AbortSignal): Promise<Disposable> {
    signal.throwIfAborted();
    if (this.#taken < this.#places) this.#taken++;
    else await this.#wait(signal);
    return { [Symbol.dispose]: () => this.#passOn() };
  }

  async #wait(signal: AbortSignal): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    using _ = addAbortListener(signal, () => {
      if (this.#waiting.delete(resolve)) reject(signal.reason);
    });
    this.#waiting.add(resolve);
    await promise;
  }

  #passOn(): void {
    const [next] = this.#waiting;
    if (next && this.#waiting.delete(next)) next();
    else this.#taken--;
  }
}
