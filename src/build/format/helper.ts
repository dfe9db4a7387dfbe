// Prettier is slow to load and to warm up, so a second thread does both while the compiler runs.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { entryFile } from "../package.ts";
import { type Job, type Queue, workThrough } from "./jobs.ts";

/** For fewer characters than this, the helper is done before Prettier is warm here. */
const worthSharing = 200_000;

/** Serves one build. The rebuilds of watch mode have little to format, and do without. */
export class Helper {
  readonly #worker = new Worker(entryFile("build/format/thread"), { execArgv: [] });
  readonly #texts = once(this.#worker, "message").then(
    ([texts]) => texts as Map<string, string>,
    () => new Map<string, string>(),
  );

  /** Gives texts by path. If the thread has failed, some are missing. */
  async format(jobs: readonly Job[]): Promise<Map<string, string>> {
    if (jobs.length === 0) return new Map();
    const queue: Queue = { jobs, taken: new Int32Array(new SharedArrayBuffer(4)) };
    this.#worker.postMessage(queue);
    const size = jobs.reduce((sum, { draft }) => sum + draft.length, 0);
    const own = size > worthSharing ? await workThrough(queue) : [];
    return new Map([...own, ...(await this.#texts)]);
  }

  [Symbol.dispose](): void {
    void this.#worker.terminate();
  }
}
