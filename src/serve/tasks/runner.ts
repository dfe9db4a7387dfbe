// Decides, for each job that the queue delivers, whether its method may run: a write never twice.
import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "../../runtime/entry.ts";
import { stackOf, ToolError } from "../../runtime/errors.ts";
import type { Tool } from "../../runtime/operations.ts";
import type { Core } from "../core.ts";
import type { HeldClaims } from "./claims.ts";
import type { Ledger } from "./ledger.ts";
import { beatMs, Run } from "./run.ts";
import { failure, type Job, type Task } from "./task.ts";

type Verdict = "done" | "later";

/** A runner that misses this many beats is taken for dead. */
const missedBeats = 4;

/** A task that may be repeated is started this often at most: it may be what kills its replica. */
const mostRuns = 3;

/** A job that this replica cannot run is passed on this often, which is for about a minute. */
const mostDeliveries = 300;

export class Runner {
  readonly #core: Core;
  readonly #ledger: Ledger;
  readonly #claims: HeldClaims;
  readonly #taken = new Map<string, Promise<Verdict>>();

  constructor(core: Core, ledger: Ledger, claims: HeldClaims) {
    this.#core = core;
    this.#ledger = ledger;
    this.#claims = claims;
  }

  /**
   * Never rejects. After an outage, a job comes again while it is running, here or elsewhere. That
   * delivery is handed back after a beat, so that it does not keep a waiting task from its place.
   */
  take(job: Job, deliveries: number): Promise<Verdict> {
    const running = this.#taken.get(job.id);
    if (running) return Promise.race([running, sleep(beatMs, "later" as const, { ref: false })]);
    const verdict = this.#work(job, deliveries)
      .catch((error: unknown) => this.#giveUp(job, error))
      .catch(() => "later" as const)
      .finally(() => this.#taken.delete(job.id));
    this.#taken.set(job.id, verdict);
    return verdict;
  }

  /** Resolves once nothing is running, nor waiting for this replica alone. */
  async drain(): Promise<void> {
    this.#ledger.handOver();
    do {
      await Promise.all(this.#taken.values());
      await new Promise(setImmediate);
    } while (this.#taken.size > 0);
  }

  async #work(job: Job, deliveries: number): Promise<Verdict> {
    const ledger = this.#ledger;
    const { id, tool, round } = job.task;
    const entry = this.#findTool(tool);
    const caller = this.#claims.unpack(id, job.order);
    const canRun = entry !== undefined && caller !== undefined;
    const isForAnother =
      !canRun &&
      ledger.queue.isShared &&
      (deliveries < mostDeliveries || (await this.#claims.areElsewhere(job.order)));
    const runner = crypto.randomUUID();
    let isNew = deliveries === 1 && round === 0;
    let silent: Task | undefined;

    for (;;) {
      if (this.#ledger.isHandingOver) return "later";
      const known = isNew ? job.task : await ledger.persist(() => ledger.queue.read(id));
      isNew = false;
      const task = await ledger.persist(async () => {
        const mayHaveRun = (await ledger.queue.epoch()) !== job.order.epoch;
        return (
          known &&
          ledger.update(known, (now) => {
            const isAnothers = now.runner !== undefined && now.revision !== silent?.revision;
            if (isOver(now, round) || isAnothers) return undefined;
            const runs = now.round === round ? now.runs : 0;
            if (!now.isRepeatable && (now.runner !== undefined || mayHaveRun)) {
              return { end: interrupted(tool, now.runner === undefined) };
            }
            if (runs >= mostRuns) return { end: failure(`${tool} was cut short ${runs} times.`) };
            if (canRun) return { runner, round, runs: runs + 1, question: undefined };
            return isForAnother ? undefined : { end: unserved(tool, entry !== undefined) };
          })
        );
      });
      if (!task || isOver(task, round)) return this.#finish(id, task, true);
      if (canRun && task.runner === runner) {
        const claimed = { task, order: job.order, entry, caller };
        const last = await new Run(this.#core, ledger, claimed).perform();
        return last && !isOver(last, round) ? "later" : this.#finish(id, last, false);
      }
      if (task.runner === undefined || task.revision === silent?.revision) return "later";
      silent = await this.#outwait(task);
      if (!silent) return "later";
    }
  }

  /** A fault that is no outage, such as a question that JSON cannot hold, would only happen again. */
  async #giveUp({ task: { id, tool } }: Job, error: unknown): Promise<Verdict> {
    if (error instanceof ToolError) return "later";
    this.#core.log.write("error", "task", { tool, error: stackOf(error) });
    const end = failure(`The outcome of ${tool} could not be stored. See the server's log.`);
    const task = await this.#ledger.queue.read(id);
    return this.#finish(id, task && (await this.#ledger.update(task, () => ({ end }))), false);
  }

  /** Watches another runner's task. Gives its record if that stops changing. */
  async #outwait({ id, revision }: Task): Promise<Task | undefined> {
    let task: Task | undefined;
    for (let waitedMs = 0; waitedMs < missedBeats * beatMs; waitedMs += 500) {
      await sleep(500);
      task = await this.#ledger.queue.read(id).catch(() => undefined);
      // Nobody can beat during an outage, so the count starts again after one.
      if (task?.revision !== revision || this.#ledger.isHandingOver) return undefined;
    }
    return task;
  }

  #finish(id: string, task: Task | undefined, wasNotRun: boolean): Verdict {
    if (!task || task.end) this.#claims.release(id);
    if (wasNotRun && task?.end?.status === "failed") {
      const { tool, owner: caller, end } = task;
      this.#core.log.write("warn", "task failed", { tool, caller, reason: end.error.message });
    }
    return "done";
  }

  /** A tool that was disabled after its task was accepted still runs, as a call in flight would. */
  #findTool(name: string): Entry<Tool> | undefined {
    const { registry, policy } = this.#core;
    const entry =
      registry.find("tool", name) ?? registry.all("tool").find((each) => each.name === name);
    return entry && policy.isModeOn(entry) ? entry : undefined;
  }
}

/** Whether this round has had its outcome. */
function isOver(task: Task, round: number): boolean {
  return task.end !== undefined || task.round > round || (task.round === round && !!task.question);
}

function interrupted(tool: string, byRedis: boolean): NonNullable<Task["end"]> {
  const cause = byRedis
    ? `Redis restarted while ${tool} was waiting, so it is not known whether it ran`
    : `The replica that was running ${tool} died`;
  return failure(
    `${cause}. It is not run again. The change may have happened: check before you try again.`,
  );
}

function unserved(tool: string, lacksClaims: boolean): NonNullable<Task["end"]> {
  return lacksClaims
    ? failure(`The replica that accepted ${tool} is gone, and with it the caller's credentials.`)
    : failure(`The server no longer has the tool ${tool}.`, "tool_not_found");
}
