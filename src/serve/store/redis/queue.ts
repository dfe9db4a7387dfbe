import { DelayedError, Queue, Worker, type Job } from "bullmq";
import type { Redis } from "ioredis";
import { atMost } from "../../deadline.ts";
import { concurrency, retentionMs, type Queued, type TaskQueue, type Work } from "../task-queue.ts";
import type { Link } from "./link.ts";
import { RedisRecords } from "./records.ts";

const queueName = "jobs";

/** A job that was handed back is offered again after this long. */
const laterMs = 200;

/** BullMQ's own keys, which it would keep for ever. */
const queueKeys = ["id", "meta", "events", "marker", "wait", "active", "delayed", "stalled"];

const expireScript = `for _, key in ipairs(KEYS) do redis.call("PEXPIRE", key, ARGV[1]) end`;

/** The queue of work, on BullMQ. */
export class RedisQueue extends RedisRecords implements TaskQueue {
  readonly isShared = true;
  readonly #link: Link;
  readonly #expire;
  readonly #upkeep = setInterval(() => void this.#setExpiries(), 1000).unref();
  /** Jobs that were added since the last upkeep. */
  readonly #added: string[] = [];
  /** The work in hand, and each one's job id. */
  readonly #working = new Map<Promise<unknown>, string>();
  #isStirred = false;
  #queue: Queue | undefined;
  #worker: { readonly worker: Worker; readonly connection: Redis } | undefined;

  constructor(link: Link) {
    super(link);
    this.#link = link;
    this.#expire = link.script("expireAll", expireScript);
  }

  async add(job: Queued): Promise<void> {
    this.#added.push(job.id);
    await this.#link.run(() => this.#openQueue().add("task", job, { jobId: job.id }));
  }

  async withdraw(jobId: string): Promise<void> {
    await this.#link.run(() => this.#openQueue().remove(jobId));
  }

  work(work: Work<Queued>): void {
    const { log, prefix } = this.#link;
    const connection = this.#link.openPatient();
    const worker = new Worker(queueName, (job: Job<Queued>) => this.#process(job, work), {
      connection,
      prefix,
      concurrency,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
      // A job that is delivered again does no harm, so the search for stalled ones can be eager.
      lockDuration: 4000,
      stalledInterval: 1000,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: 500,
    });
    worker.on("ready", () => (this.#isStirred = true));
    // The link reports an outage, once.
    worker.on("error", ({ message }) => log.write("debug", "task queue", { error: message }));
    // BullMQ's search ends for good at a refusal from Redis, as in a failover.
    const restart = setInterval(() => void worker.startStalledCheckTimer(), 30_000).unref();
    worker.on("closing", () => clearInterval(restart));
    this.#worker = { worker, connection };
  }

  stopTaking(): void {
    void this.#worker?.worker.pause(true);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#upkeep);
    if (this.#worker) {
      const { worker, connection } = this.#worker;
      // BullMQ files a job away just after its work ends. What it cannot file is found as stalled.
      const filed = Promise.allSettled(this.#working.keys())
        .then(() => new Promise(setImmediate))
        .then(() => this.#link.run(() => connection.ping()));
      await atMost(1000, Promise.allSettled([filed]));
      await atMost(500, worker.close(true));
      connection.disconnect();
    }
    this.#isStirred = true;
    await this.#setExpiries();
    await this.#queue?.close();
  }

  async #process(job: Job<Queued>, work: Work<Queued>): Promise<void> {
    // A job that expired while it waited leaves its place in the line, with nothing in it.
    if (!Object.hasOwn(job.data, "id")) return;
    const working = work(job.data, job.attemptsStarted);
    this.#working.set(working, job.data.id);
    const verdict = await working.finally(() => this.#working.delete(working));
    this.#isStirred = true;
    if (verdict === "done") return;
    await job.moveToDelayed(Date.now() + laterMs, job.token);
    throw new DelayedError();
  }

  #openQueue(): Queue {
    // With nothing to wait for or to ask, its start cannot fail, which would be for good.
    return (this.#queue ??= new Queue(queueName, {
      connection: this.#link.client,
      prefix: this.#link.prefix,
      skipWaitingForReady: true,
      skipVersionCheck: true,
      streams: { events: { maxLen: 10 } },
    }).on("error", () => {}));
  }

  async #setExpiries(): Promise<void> {
    if (!this.#isStirred && this.#added.length === 0 && this.#working.size === 0) return;
    this.#isStirred = false;
    const names = [...queueKeys, ...this.#working.values(), ...this.#added.splice(0, 20_000)];
    const keys = names.map((name) => `${this.#link.prefix}:${queueName}:${name}`);
    await this.#expire(keys, retentionMs.open).catch(() => (this.#isStirred = true));
  }
}
