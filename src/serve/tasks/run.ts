// One run of a task's method, through the pipeline, and the record of how it went.
import type { Caller } from "../../runtime/caller.ts";
import type { Entry } from "../../runtime/entry.ts";
import type { Tool } from "../../runtime/operations.ts";
import type { Call, Peer } from "../../runtime/pipeline/call.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";
import { detachedMcp } from "../context/detached.ts";
import { rationed, rations } from "../context/rations.ts";
import type { Core } from "../core.ts";
import { errorResult, toolResult } from "../wire/tool-result.ts";
import type { Ledger } from "./ledger.ts";
import { missingCapability, questionOf } from "./questions.ts";
import { describeProgress, failure, type Order, type Task } from "./task.ts";

/** A running task's record changes at least this often. */
export const beatMs = 2000;

/** Progress reaches the record this often at most. */
const tickMs = 250;

/** A method that returns only a `requestState` is called again at once, this often at most. */
const mostLaps = 100;

interface Claimed {
  readonly order: Order;
  readonly task: Task;
  readonly entry: Entry<Tool>;
  readonly caller: Caller;
}

/** A task that this replica has claimed. */
export class Run {
  readonly #core: Core;
  readonly #ledger: Ledger;
  readonly #claimed: Claimed;
  /** The latest record that has been seen. */
  #known: Task;
  #message: string | undefined;
  /** The call, until it has its outcome. */
  #call: Call | undefined;
  #ticks = 0;
  /** The record has been ended, or claimed, by someone else. */
  #isOusted = false;

  constructor(core: Core, ledger: Ledger, claimed: Claimed) {
    this.#core = core;
    this.#ledger = ledger;
    this.#claimed = claimed;
    this.#known = claimed.task;
  }

  /** Gives the task's record afterwards. */
  async perform(): Promise<Task | undefined> {
    const { task, entry } = this.#claimed;
    let { order } = this.#claimed;
    using _beat = setInterval(() => this.#tick(), tickMs).unref();
    using _watch = this.#ledger.watch(task.id, (notice) => this.#learn(notice.task));

    for (let lap = 0; lap < mostLaps; lap++) {
      const call = (this.#call = this.#prepare(order));
      const settled = (call.settled = Promise.withResolvers()).promise;
      const outcome = await this.#core.pipeline.run(call);
      this.#call = undefined;
      const isHandedBack = this.#ledger.isHandingOver && wasShutOut(call, outcome, task);
      const changes = isHandedBack
        ? { runs: task.runs - 1 }
        : changesFor(this.#core, call, outcome, order);
      const { question } = changes;
      if (!question || Object.keys(question.open).length > 0) {
        const last = await this.#conclude(changes);
        // A method that outlives its timeout keeps its place among those that run at once.
        if (call.stopped?.code !== "unavailable") await settled;
        return last;
      }
      const { requestState } = question;
      order = { ...order, mcp: { ...order.mcp, inputResponses: undefined, requestState } };
    }
    return this.#conclude({ end: failure(`${entry.name} never stopped asking.`) });
  }

  #prepare({ channel, arguments: args, mcp, responses, isAwaited }: Order): Call {
    const { task, entry, caller } = this.#claimed;
    const toClient = rationed(rations.scant, (report) => {
      if (isAwaited) this.#ledger.announce(task.id, report);
    });
    const peer: Peer = {
      progress: (done, total, text) => {
        this.#message = describeProgress(done, total, text);
        toClient.progress(done, total, text);
      },
      log: toClient.log,
      mcp: detachedMcp(mcp, () => call.signal),
    };
    const admitted = { responses };
    const request = { channel, caller, arguments: args, meta: mcp.trace, admitted, peer };
    const call: Call = this.#core.pipeline.prepare(entry, request);
    return call;
  }

  #tick(): void {
    const message = this.#message;
    const isDue = ++this.#ticks % (beatMs / tickMs) === 0 || message !== this.#known.message;
    if (!isDue) return;
    this.#record({ message }).then(
      (now) => this.#learn(now),
      () => {},
    );
  }

  #learn(now: Task | undefined): void {
    // With its record lost, a change is still better finished than left half made.
    if (!now) return;
    if (now.revision > this.#known.revision) this.#known = now;
    if (!now.end && now.runner === this.#claimed.task.runner) return;
    this.#isOusted = true;
    this.#call?.cancel();
  }

  #record(changes: Partial<Task>): Promise<Task | undefined> {
    const { runner } = this.#claimed.task;
    return this.#ledger.update(this.#known, (now) => (now.runner === runner ? changes : undefined));
  }

  async #conclude(changes: Partial<Task>): Promise<Task | undefined> {
    const ledger = this.#ledger;
    const { id } = this.#known;
    const last = { ...changes, runner: undefined, message: undefined };
    if (last.question) {
      // Its next round cannot have run before now, whatever Redis has lost since the task was made.
      const epoch = await ledger.persist(() => ledger.queue.epoch());
      last.question = { ...last.question, order: { ...last.question.order, epoch } };
    }
    const isPrivate = last.end && ledger.untold.has(id) && !this.#isOusted;
    if (!isPrivate) return ledger.persist(() => this.#record(last));
    // The caller is waiting right here, and will drop the record: its end need not be stored.
    const task = { ...this.#known, ...last, revision: Infinity };
    ledger.announce(id, { task });
    return task;
  }
}

/** Whether shutdown stopped it, and another replica may safely run it. */
function wasShutOut({ begun, stopped }: Call, outcome: Outcome, task: Task): boolean {
  if (outcome.status !== "error" || outcome.error.code !== "unavailable") return false;
  return !begun || (task.isRepeatable && stopped?.code === "unavailable");
}

function changesFor(core: Core, call: Call, outcome: Outcome, order: Order): Partial<Task> {
  const { envelope } = core.settings;
  if (call.stopped?.code === "unavailable") return { end: failure(call.stopped.message) };
  if (outcome.status === "error" && outcome.rpc) {
    return { end: { status: "failed", error: outcome.rpc } };
  }
  if (outcome.status !== "reply" || outcome.result.resultType !== "input_required") {
    return { end: { status: "completed", result: toolResult(call.entry, outcome, envelope) } };
  }
  const question = questionOf(outcome.result, order);
  const lacking = missingCapability(question);
  if (!lacking) return { question };
  const message = `${call.entry.name} needs input by ${lacking}, which this client does not offer.`;
  const result = errorResult({ code: "confirmation_required", message }, envelope);
  return { end: { status: "completed", result } };
}
