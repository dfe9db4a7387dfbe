import { ToolError } from "../../runtime/errors.ts";
import {
  concurrency,
  queueFull,
  retentionMs,
  type Filed,
  type Queued,
  type Room,
  type TaskQueue,
  type Work,
} from "./task-queue.ts";

/** Past this size of arguments and results, as JSON, no task is taken. Past it in results, none starts. */
const defaultBudget = 256 * 1024 ** 2;

interface Kept {
  readonly task: Filed;
  readonly size: number;
  readonly expiry: number;
}

export class MemoryQueue implements TaskQueue {
  readonly isShared = false;
  /** Each in the order of expiry. */
  readonly #open = new Map<string, Kept>();
  readonly #ended = new Map<string, Kept>();
  /** Ended tasks that have been fetched, and so may give way to new ones. */
  readonly #fetched = new Set<string>();
  readonly #openByOwner = new Map<string, number>();
  readonly #waiting = new Map<string, { readonly job: Queued; readonly size: number }>();
  readonly #active = new Set<string>();
  readonly #budget: number;
  #size = 0;
  #endedSize = 0;
  #work: Work<Queued> | undefined;

  constructor(budget = defaultBudget) {
    this.#budget = budget;
  }

  async epoch(): Promise<string> {
    return "";
  }

  async create(task: Filed, room: Room): Promise<void> {
    this.#sweep();
    if ((this.#openByOwner.get(task.owner) ?? 0) >= room.perOwner)
      throw queueFull("perOwner", room);
    if (this.#open.size >= room.inAll) throw queueFull("inAll", room);
    if (this.#size >= this.#budget) {
      throw new ToolError(
        "The task queue is full of arguments and of results that nobody has fetched. Try again later.",
        { code: "unavailable" },
      );
    }
    this.#keep(task, sizeOf(task));
  }

  async read(id: string): Promise<Filed | undefined> {
    // With no timers, a client that asks after its task is what notices that results have expired.
    if (this.#endedSize >= this.#budget) this.#takeSoon();
    return this.#find(id);
  }

  async swap(next: Filed): Promise<Filed | undefined> {
    const stored = this.#find(next.id);
    if (stored?.revision !== next.revision - 1 || stored.end) return stored;
    const size = sizeOf(next);
    this.#drop(next.id);
    this.#keep(next, size);
    return next;
  }

  markFetched(id: string): void {
    if (this.#ended.has(id)) this.#fetched.add(id);
    this.#takeSoon();
  }

  async remove({ id }: Filed): Promise<void> {
    this.#drop(id);
    this.#takeSoon();
  }

  async add(job: Queued): Promise<void> {
    if (this.#waiting.has(job.id) || this.#active.has(job.id)) return;
    const size = sizeOf(job);
    this.#size += size;
    this.#waiting.set(job.id, { job, size });
    this.#takeSoon();
  }

  async withdraw(jobId: string): Promise<void> {
    this.#size -= this.#waiting.get(jobId)?.size ?? 0;
    this.#waiting.delete(jobId);
  }

  work(work: Work<Queued>): void {
    this.#work = work;
    this.#take();
  }

  stopTaking(): void {}

  async [Symbol.asyncDispose](): Promise<void> {
    this.#work = undefined;
  }

  /** The caller gets its answer before a method can hold the thread. */
  #takeSoon(): void {
    if (this.#waiting.size > 0) setImmediate(() => this.#take());
  }

  #take(): void {
    if (this.#endedSize >= this.#budget) this.#sweep();
    // A task with small arguments may have a large result, so a full queue could fill any memory.
    if (this.#endedSize >= this.#budget) return;
    for (const [id, { job, size }] of this.#waiting) {
      if (!this.#work || this.#active.size >= concurrency) return;
      this.#waiting.delete(id);
      this.#active.add(id);
      void this.#work(job, 1).finally(() => {
        this.#active.delete(id);
        this.#size -= size;
        this.#take();
      });
    }
  }

  #find(id: string): Filed | undefined {
    const kept = this.#open.get(id) ?? this.#ended.get(id);
    return kept && kept.expiry > Date.now() ? kept.task : undefined;
  }

  #keep(task: Filed, size: number): void {
    const expiry = Date.now() + retentionMs[task.end ? "ended" : "open"];
    (task.end ? this.#ended : this.#open).set(task.id, { task, size, expiry });
    this.#count(task, size, 1);
  }

  #drop(id: string): void {
    const kept = this.#open.get(id) ?? this.#ended.get(id);
    if (kept) this.#count(kept.task, kept.size, -1);
    for (const holder of [this.#open, this.#ended, this.#fetched]) holder.delete(id);
  }

  #count({ owner, end }: Filed, size: number, sign: 1 | -1): void {
    this.#size += sign * size;
    if (end) {
      this.#endedSize += sign * size;
      return;
    }
    const open = (this.#openByOwner.get(owner) ?? 0) + sign;
    if (open > 0) this.#openByOwner.set(owner, open);
    else this.#openByOwner.delete(owner);
  }

  #sweep(): void {
    const now = Date.now();
    for (const records of [this.#open, this.#ended]) {
      for (const [id, { expiry }] of records) {
        if (expiry > now) break;
        this.#drop(id);
      }
    }
    for (const id of this.#fetched) {
      if (this.#size < this.#budget) break;
      this.#drop(id);
    }
  }
}

function sizeOf(value: object): number {
  return JSON.stringify(value).length;
}
