import { missingScopes, type Caller } from "../../runtime/caller.ts";
import { isTool } from "../../runtime/entry.ts";
import { ToolError } from "../../runtime/errors.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import { snapshotOf } from "../context/detached.ts";
import type { Core, Part } from "../core.ts";
import { atMost } from "../deadline.ts";
import type { TaskQueue } from "../store/task-queue.ts";
import { HeldClaims } from "./claims.ts";
import { Ledger } from "./ledger.ts";
import { withAnswers } from "./questions.ts";
import { Runner } from "./runner.ts";
import type { Job, Order, Question, Task } from "./task.ts";

/** The server has room for this many callers who each have their fill of open tasks. */
const fullCallers = 10;

/** The server's tasks. Asking for them puts this replica to work on the queue. */
export function tasksOf(core: Core): Promise<Tasks> {
  return core.part(openTasks).opened;
}

function openTasks(core: Core): Part & { readonly opened: Promise<Tasks> } {
  const opened = core.store
    .openQueue()
    .then((queue) => new Tasks(core, queue as TaskQueue<Task, Job>));
  return {
    opened,
    drain: async () => (await opened).drain(),
    [Symbol.asyncDispose]: async () => (await opened).close(),
  };
}

/** What a client can do with tasks, by the extension or by the built-in tools. */
export class Tasks {
  readonly ledger: Ledger;
  readonly #core: Core;
  readonly #claims: HeldClaims;
  readonly #runner: Runner;

  constructor(core: Core, queue: TaskQueue<Task, Job>) {
    this.#core = core;
    this.ledger = new Ledger(core, queue);
    this.#claims = new HeldClaims(core);
    this.#runner = new Runner(core, this.ledger, this.#claims);
    queue.work((job, deliveries) => this.#runner.take(job, deliveries));
  }

  /** Makes a task of an admitted call. Once this resolves, any replica can find it. */
  async create(call: Call, id: string, isAwaited: boolean): Promise<Task> {
    const { entry, caller, request } = call;
    const { queue } = this.ledger;
    const now = Date.now();
    const task: Task = {
      id,
      owner: caller.id,
      revision: 0,
      tool: entry.name,
      scopes: entry.scopes,
      isRepeatable: entry.mode === "read" || (isTool(entry) && entry.operation.idempotent === true),
      createdAt: now,
      updatedAt: now,
      round: 0,
      runs: 0,
    };
    const epoch = await queue.epoch();
    const order: Order = {
      channel: request.channel,
      ...this.#claims.pack(id, call),
      arguments: call.sent,
      responses: call.responses,
      mcp: { ...snapshotOf(request.peer?.mcp), inputResponses: undefined, requestState: undefined },
      canAsk: request.peer?.canAsk ?? false,
      isAwaited,
      epoch,
      usedKeys: [],
    };
    const perOwner = this.#core.settings.maxInFlight;
    // In one round trip. A job whose record was refused does nothing.
    const [created, added] = await Promise.allSettled([
      queue.create(task, { perOwner, inAll: perOwner * fullCallers }),
      queue.add({ id: jobIdOf(task), task, order }),
    ]);
    const failed = [created, added].find((step) => step.status === "rejected");
    if (!failed) return task;
    this.abandon(task);
    const error: unknown = failed.reason;
    // Redis may have taken both before it went silent.
    const mayChange = added.status === "rejected" && entry.mode !== "read";
    if (!mayChange || !(error instanceof ToolError)) throw error;
    const warning = " The change may still happen: check before you try again.";
    throw new ToolError(error.message + warning, { code: error.code });
  }

  /** To anyone but its owner, a task does not exist. */
  async find(id: string, caller: Caller): Promise<Task | undefined> {
    const task = await this.ledger.queue.read(id);
    const isTheirs = task?.owner === caller.id && missingScopes(caller, task.scopes).length === 0;
    return isTheirs ? task : undefined;
  }

  async cancel(task: Task): Promise<Task | undefined> {
    const cancelled = await this.ledger.update(task, () => ({
      question: undefined,
      end: { status: "cancelled" },
    }));
    this.#claims.release(task.id);
    if (cancelled?.end?.status === "cancelled") this.ledger.queue.markFetched(task.id);
    if (task.runs === 0) this.ledger.queue.withdraw(jobIdOf(task)).catch(() => {});
    return cancelled;
  }

  /** Cancels a task that no client knows of, as soon as that can be done. */
  abandon(task: Task): void {
    this.ledger.persist(() => this.cancel(task)).catch(() => {});
  }

  /** Takes some or all of the answers to a task's question. With all, it goes back to work. */
  async answer(
    task: Task,
    responses: Readonly<Record<string, unknown>>,
  ): Promise<Task | undefined> {
    const { ledger } = this;
    const { round } = task;
    let whole: Question | undefined;
    const stored = await ledger.update(task, (now) => {
      const question = now.round === round && now.question && withAnswers(now.question, responses);
      whole = question && Object.keys(question.open).length === 0 ? question : undefined;
      return question && !whole ? { question } : undefined;
    });
    if (!stored || stored.end || !whole) return stored;

    const { order, answers: inputResponses, requestState } = whole;
    const resumed = { question: undefined, round: round + 1, runs: 0 };
    // The job comes first, and does not need the record to follow: a crash between strands nothing.
    const next = { ...stored, ...resumed };
    await ledger.queue.add({
      id: jobIdOf(next),
      task: next,
      order: { ...order, mcp: { ...order.mcp, inputResponses, requestState } },
    });
    return ledger.update(stored, (now) => (now.round === round ? resumed : undefined));
  }

  drain(): Promise<void> {
    return this.#runner.drain();
  }

  async close(): Promise<void> {
    // The runs that were cut short have their fates to record.
    await atMost(1500, this.#runner.drain());
    this.ledger.close();
    this.#claims[Symbol.dispose]();
    await this.ledger.queue[Symbol.asyncDispose]();
  }
}

function jobIdOf({ id, round }: Task): string {
  return `${id}-${round}`;
}
