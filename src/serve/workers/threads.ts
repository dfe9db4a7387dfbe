import { availableParallelism } from "node:os";
import { serialize } from "node:v8";
import type { Worker } from "node:worker_threads";
import workerpool from "workerpool";
import { messageOf } from "../../runtime/errors.ts";
import { atMost } from "../deadline.ts";
import { threadMark } from "./mark.ts";
import type { ThreadCall, ThreadData, ThreadEvent, ThreadResult } from "./messages.ts";

/** One core is left to the server, but one long call must not hold up every other. */
const maxWorkers = Math.max(2, availableParallelism() - 1);

/** A thread is asked to stop, then to exit, and is killed if it ignores each for this long. */
const stopMs = 100;

/** At shutdown, idle threads get this long to dispose their services. */
const disposalMs = 2000;

/** The threads for one generated server. Each runs one call at a time. */
export class Threads implements AsyncDisposable {
  readonly #pool: ReturnType<typeof workerpool.pool>;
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
    const { busyWorkers, pendingTasks } = this.#pool.stats();
    return busyWorkers + pendingTasks === 0;
  }

  /** An abort ends the thread, whatever it is doing. */
  async run(
    call: ThreadCall,
    signal: AbortSignal,
    on: (event: ThreadEvent) => void,
  ): Promise<ThreadResult> {
    signal.throwIfAborted();
    // What cannot be cloned throws here, and not inside the pool, which would lose a thread.
    const running = this.#pool.exec("run", [serialize(call)], { on });
    const cancel = (): void => void running.cancel();
    signal.addEventListener("abort", cancel);
    try {
      return (await running) as ThreadResult;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof workerpool.TerminateError)) throw error;
      // The pool never moves on to a waiting call after a thread that exited by itself.
      if (this.#pool.stats().pendingTasks > 0) this.#pool.exec("methods").catch(() => {});
      // The thread had died while idle, so the call never reached it.
      if (messageOf(error) === "Worker is terminated") return await this.run(call, signal, on);
      throw new Error("Its thread crashed", { cause: error.cause ?? error });
    } finally {
      signal.removeEventListener("abort", cancel);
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
  };
}
