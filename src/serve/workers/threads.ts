import { addAbortListener, type EventEmitter } from "node:events";
import { availableParallelism } from "node:os";
import { serialize } from "node:v8";
import type { Worker } from "node:worker_threads";
import workerpool from "workerpool";
import { messageOf } from "../../runtime/errors.ts";
import { atMost } from "../deadline.ts";
import { threadMark } from "./mark.ts";
import type { ThreadCall, ThreadData, ThreadEvent, ThreadResult } from "./messages.ts";
import { Turns } from "./turns.ts";

/** One core is left to the server, but one long call must not hold up every other. */
const maxWorkers = Math.max(2, availableParallelism() - 1);

/** A thread is asked to stop, then to exit, and is killed if it ignores each for this long. */
const stopMs = 100;

/** At shutdown, idle threads get this long to dispose their services. */
const disposalMs = 2000;

/** The threads for one generated server. Each runs one call at a time. */
export class Threads implements AsyncDisposable {
  readonly #pool: ReturnType<typeof workerpool.pool>;
  /** The pool's own queue keeps cancelled calls, and skips them by recursion, so calls wait here. */
  readonly #turns = new Turns(maxWorkers);
  readonly #name = `mcpgen ${crypto.randomUUID()}`;

  constructor(origin: string, workerData: ThreadData) {
    process.on("worker", this.#adopt);
    this.#pool = workerpool.pool(origin, {
      workerType: "thread",
      maxWorkers,
      workerTerminateTimeout: stopMs,
      workerThreadOpts: { name: this.#name, argv: [threadMark(origin)], workerData },
    });
  }

  get isIdle(): boolean {
    return this.#turns.isIdle;
  }

  /** An abort ends the thread, whatever it is doing. */
  async run(
    call: ThreadCall,
    signal: AbortSignal,
    on: (event: ThreadEvent) => void,
  ): Promise<ThreadResult> {
    using _turn = await this.#turns.take(signal);
    // What cannot be cloned throws here, and not inside the pool, which would lose a thread.
    const message = serialize(call);
    for (;;) {
      signal.throwIfAborted();
      const running = this.#pool.exec("run", [message], { on });
      using _ = addAbortListener(signal, () => void running.cancel());
      try {
        return (await running) as ThreadResult;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof workerpool.TerminateError)) throw error;
        // The thread had died while idle, so the call never reached it.
        if (messageOf(error) === "Worker is terminated") continue;
        throw new Error("Its thread crashed", { cause: error.cause ?? error });
      }
    }
  }

  /** Rejects if a service could not be disposed. */
  async [Symbol.asyncDispose](): Promise<void> {
    // Each of these makes a thread busy, so the next goes to another.
    const disposals = Array.from({ length: this.#pool.stats().idleWorkers }, () =>
      Promise.resolve(this.#pool.exec("dispose")).catch((error: unknown) => {
        if (!(error instanceof workerpool.TerminateError)) throw error;
      }),
    );
    try {
      await atMost(disposalMs, Promise.all(disposals));
    } finally {
      await atMost(stopMs * 3, Promise.resolve(this.#pool.terminate(true)));
      process.off("worker", this.#adopt);
    }
  }

  /** The pool does not show its threads, but Node announces each. */
  readonly #adopt = (thread: Worker): void => {
    if (thread.threadName !== this.#name) return;
    // A call's own timer keeps the process alive while it runs.
    thread.unref();
    thread.stdout.unpipe(process.stdout);
    thread.stdout.on("data", (chunk: Buffer) => process.stderr.write(chunk)).resume();
    // Node drops a thread's listeners just after it exits, so this one is added later.
    thread.once("exit", () => queueMicrotask(() => repeatExit(thread)));
  };
}

/** If a thread dies while it is being stopped, the pool waits for ever for an exit that it missed. */
function repeatExit(thread: EventEmitter): void {
  thread.on("newListener", (event: string, listener: () => void) => {
    if (event === "exit") setImmediate(listener);
  });
}
