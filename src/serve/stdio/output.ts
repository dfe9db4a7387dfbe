import { guardStdout } from "./guard.ts";

/** A batch goes out early once it is this long. */
const batchLength = 65_536;

/** Writes the lines of one tick together, and pauses the input while the reader is behind. */
export class Output {
  readonly #stdout = guardStdout();
  #pending = "";
  #willFlush = false;

  constructor(onBroken: () => void) {
    process.stdout.on("error", onBroken).on("drain", () => process.stdin.resume());
  }

  readonly send = (line: string): void => {
    if (!this.#willFlush) process.nextTick(this.flush);
    this.#willFlush = true;
    this.#pending += `${line}\n`;
    if (this.#pending.length > batchLength) this.flush();
  };

  /** Promises a `flush` within this tick, so that none need be scheduled. */
  hold(): void {
    this.#willFlush = true;
  }

  /** Resolves once all that was sent has left, or the pipe has broken. */
  drained(): Promise<void> {
    this.flush();
    return new Promise((resolve) => this.#stdout.write("", () => resolve()));
  }

  readonly flush = (): void => {
    const text = this.#pending;
    this.#willFlush = false;
    this.#pending = "";
    if (text === "" || !process.stdout.writable) return;
    if (!this.#stdout.write(text) && process.stdout.writableLength > 0) process.stdin.pause();
  };
}
