import { ToolError } from "../../runtime/errors.ts";

/** The most tasks that one replica runs at once. */
export const concurrency = 64;

/** How long a task is kept after its last change. */
export const retentionMs = { open: 24 * 3_600_000, ended: 3_600_000 };

/** What the queue needs to know of a task. The rest is any JSON. */
export interface Filed {
  readonly id: string;
  readonly owner: string;
  /** Goes up by one with each change. */
  readonly revision: number;
  /** Present once the task has ended. */
  readonly end?: object | undefined;
}

/** One turn of work on a task. */
export interface Queued {
  /** Adding the same id again, while it is in the queue, does nothing. */
  readonly id: string;
}

/** The most tasks that may be open, which is to say not ended. */
export interface Room {
  readonly perOwner: number;
  readonly inAll: number;
}

/**
 * Does a job. `later` hands it back, for any replica to take.
 * @param deliveries - How many times the job has been taken, this one included.
 */
export type Work<Job> = (job: Job, deliveries: number) => Promise<"done" | "later">;

/**
 * The tasks' records, and the queue of work on them. A job whose replica dies is delivered again,
 * so the record, not the queue, must decide whether to run it. Methods reject as the store's do.
 */
export interface TaskQueue<
  Task extends Filed = Filed,
  Job extends Queued = Queued,
> extends AsyncDisposable {
  /** Other replicas work on it too, and it outlives this one. */
  readonly isShared: boolean;
  /** Changes when the latest writes may have been lost, as when Redis restarts. */
  epoch(): Promise<string>;
  /** Rejects if there is no room. */
  create(task: Task, room: Room): Promise<void>;
  read(id: string): Promise<Task | undefined>;
  /** Stores a record if it follows an open one. Gives `next` then, and else what is stored. */
  swap(next: Task): Promise<Task | undefined>;
  /** Its owner has had an ended task's result, which may now give way to others. */
  markFetched(id: string): void;
  /** Drops a task's record, and frees its room. */
  remove(task: Task): Promise<void>;
  add(job: Job): Promise<void>;
  /** Drops a job, if it is still waiting. */
  withdraw(jobId: string): Promise<void>;
  /** Starts to take jobs. */
  work(work: Work<Job>): void;
  /** Leaves the waiting jobs to other replicas, if there can be any. */
  stopTaking(): void;
}

export function queueFull(whose: keyof Room, room: Room): ToolError {
  const who = whose === "perOwner" ? "You have" : "The server has";
  return new ToolError(
    `The task queue is full. ${who} ${room[whose]} unfinished tasks: wait for some, or cancel them.`,
    { code: "unavailable" },
  );
}
