import type { CallError } from "../errors.ts";
import type { Call } from "./call.ts";
import type { Outcome } from "./outcome.ts";
import type { Recorder } from "./recorder.ts";

/** The calls under way. Each holds its slot until its method settles, even after its answer. */
export class InFlight {
  count = 0;
  readonly #limit: number;
  readonly #recorder: Recorder;
  readonly #waiting = new Set<Call>();
  #closed = false;

  constructor(limit: number, recorder: Recorder) {
    this.#limit = limit;
    this.#recorder = recorder;
  }

  /** Gives the refusal, if there is no slot to take. */
  takeSlot(call: Call): CallError | undefined {
    if (this.#closed) return { code: "unavailable", message: "The server has shut down." };
    if (this.count >= this.#limit && !call.request.admitted) {
      const message = `The server is busy with ${this.#limit} calls (maxInFlight). Try again shortly.`;
      return { code: "unavailable", message };
    }
    this.count++;
    call.hasSlot = true;
    return undefined;
  }

  release(call: Call): void {
    if (call.hasSlot) this.count--;
    call.settled?.resolve();
  }

  /** Answers with whichever comes first: the call's end, or a timeout or cancellation. */
  wait(call: Call, ending: Promise<Outcome>, started: number): Promise<Outcome> {
    const recorder = this.#recorder;
    const { signal } = call.request;
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    const cancel = (): void => call.cancel();
    const answer = (outcome: Outcome): void => {
      call.onStop = undefined;
      signal?.removeEventListener("abort", cancel);
      recorder.finished(call, outcome, started);
      resolve(outcome);
    };
    call.onStop = (reason) => answer(recorder.failure(call, reason));
    if (call.stopped) call.onStop(call.stopped);
    else if (signal?.aborted) cancel();
    else signal?.addEventListener("abort", cancel);
    void this.#seeThrough(call, ending, answer);
    return promise;
  }

  /** Resolves once the methods that are running now have settled. */
  async settled(which: (call: Call) => boolean = () => true): Promise<void> {
    const calls = [...this.#waiting].filter(which);
    await Promise.all(calls.map((call) => (call.settled ??= Promise.withResolvers()).promise));
  }

  /** Stops the calls that are left, and refuses new ones. */
  close(): void {
    this.#closed = true;
    for (const call of this.#waiting) call.stop("unavailable", "The server is shutting down.");
  }

  async #seeThrough(
    call: Call,
    ending: Promise<Outcome>,
    answer: (outcome: Outcome) => void,
  ): Promise<void> {
    const recorder = this.#recorder;
    this.#waiting.add(call);
    let outcome: Outcome;
    try {
      outcome = await ending;
    } catch (thrown) {
      outcome = recorder.failure(call, thrown);
    }
    try {
      if (call.disposables) await call.disposables.disposeAsync();
    } catch (thrown) {
      const failure = recorder.failure(call, thrown, "did run, but cleaning up after it failed");
      if (outcome.status !== "error") outcome = failure;
    }
    clearTimeout(call.timer);
    this.#waiting.delete(call);
    if (call.onStop) answer(outcome);
    else recorder.finishedLate(call, outcome);
    this.release(call);
  }
}
