import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../../runtime/codecs/json.ts";
import { ToolError } from "../../runtime/errors.ts";
import type { Report } from "../context/rations.ts";
import type { Core } from "../core.ts";
import type { TaskQueue } from "../store/task-queue.ts";
import type { Job, Task } from "./task.ts";

/** News of a task. It may be lost in an outage, so nothing waits on it alone. */
export interface Notice extends Report {
  /** The record has changed. */
  readonly task?: Task;
}

/** What to change in a record as it now stands, or nothing. It may be asked more than once. */
export type Change = (task: Task) => Partial<Task> | undefined;

const retryMs = 200;

/** Changes the tasks' records one step at a time, and tells whoever watches, on any replica. */
export class Ledger {
  readonly queue: TaskQueue<Task, Job>;
  /** Tasks whose first call still waits here. No client knows their ids, so nobody else watches. */
  readonly untold = new Set<string>();
  /** This replica is stopping, and others will carry on. */
  isHandingOver = false;
  readonly #core: Core;
  readonly #watchers = new Map<string, Set<(notice: Notice) => void>>();
  readonly #replica = crypto.randomUUID();
  #isClosed = false;

  constructor(core: Core, queue: TaskQueue<Task, Job>) {
    this.#core = core;
    this.queue = queue;
    core.store.subscribe("task", (message) => {
      const [sender, id, notice] = message as unknown as [string, string, Notice | null];
      if (sender === this.#replica || !this.#watchers.has(id)) return;
      if (notice) return this.#tell(id, notice);
      queue.read(id).then(
        (task) => task && this.#tell(id, { task }),
        () => {},
      );
    });
  }

  /** Gives the record after the change, or nothing if it is gone. An ended task never changes. */
  async update(known: Task, change: Change): Promise<Task | undefined> {
    let task: Task | undefined = known;
    while (task && !task.end) {
      const changes = change(task);
      if (!changes) break;
      const next: Task = {
        ...task,
        ...changes,
        revision: task.revision + 1,
        updatedAt: Date.now(),
      };
      task = await this.queue.swap(next);
      if (task !== next) continue;
      if (next.end ?? next.question) this.announce(next.id, { task: next });
      break;
    }
    return task;
  }

  /** Tries until Redis is back, or the server has closed. */
  async persist<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (this.#isClosed || !(error instanceof ToolError)) throw error;
        await sleep(retryMs);
      }
    }
  }

  watch(id: string, listener: (notice: Notice) => void): Disposable {
    const listeners = this.#watchers.getOrInsertComputed(id, () => new Set()).add(listener);
    return {
      [Symbol.dispose]: () => {
        if (listeners.delete(listener) && listeners.size === 0) this.#watchers.delete(id);
      },
    };
  }

  announce(id: string, notice: Notice): void {
    const isAllHere = !this.queue.isShared || this.untold.has(id);
    this.#tell(id, notice);
    // A record may be large, so those who watch it fetch it.
    const message = [this.#replica, id, notice.task ? null : notice];
    if (!isAllHere) this.#core.store.publish("task", message as Json);
  }

  /** Leaves what has not started to the other replicas, if there can be any. */
  handOver(): void {
    this.isHandingOver = this.queue.isShared;
    this.queue.stopTaking();
    for (const id of this.#watchers.keys()) this.#tell(id, {});
  }

  close(): void {
    this.#isClosed = true;
  }

  #tell(id: string, notice: Notice): void {
    for (const listener of this.#watchers.get(id) ?? []) listener(notice);
  }
}
