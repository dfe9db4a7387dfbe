// One run of a task's method, through the pipeline, and the record of how it went.
import type { Call, Peer } from "../../runtime/call.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Entry } from "../../runtime/entry.ts";
import type { Tool } from "../../runtime/operations.ts";
import type { Outcome } from "../../runtime/outcome.ts";
import type { Core } from "../core.ts";
import { detachedMcp, thinned } from "../detached.ts";
import { errorResult, toolResult } from "../wire/tool-result.ts";
import type { Ledger } from "./ledger.ts";
import { missingCapability, questionOf } from "./questions.ts";
import { describeProgress, failure, type Job, type Order, type Task } from "./task.ts";

/** A running task's record changes at least this often. */
export const beatMs = 2000;

/** Progress reaches the record this often at most. */
const tickMs = 250;

/** A method that returns only a `requestState` is called again at once, this often at most. */
const mostLaps = 100;

interface Claimed {
  readonly job: Job;
  readonly task: Task;
  readonly entry: Entry<Tool>;
  readonly caller: Caller;
}

/** Runs a task that this replica has claimed, and gives its record afterwards. */
export async function perform(
  core: Core,
  ledger: Ledger,
  { job, task, entry, caller }: Claimed,
): Promise<Task | undefined> {
  const { id, runner } = task;
  let { order } = job;
  let known = task;
  let message: string | undefined;
  let call: Call | undefined;

  const learn = (now: Task | undefined): void => {
    // With its record lost, a change is still better finished than left half made.
    if (!now) return;
    if (now.revision > known.revision) known = now;
    if (now.end || now.runner !== runner) call?.cancel();
  };
  const record = (changes: Partial<Task>): Promise<Task | undefined> =>
    ledger.update(known, (now) => (now.runner === runner ? changes : undefined));

  let ticks = 0;
  const beat = setInterval(() => {
    const isDue = ++ticks % (beatMs / tickMs) === 0 || message !== known.message;
    if (isDue) record({ message }).then(learn, () => {});
  }, tickMs).unref();
  using _ = ledger.watch(id, (notice) => learn(notice.task));

  const tell = thinned((progress) => ledger.announce(id, { progress }));
  const peer: Peer = {
    progress(done, total, text) {
      message = describeProgress(done, total, text);
      if (order.isAwaited) tell(done, total, text);
    },
    log(level, data) {
      if (order.isAwaited) ledger.announce(id, { log: [level, data] });
    },
    get mcp() {
      return detachedMcp(order.mcp, () => (call as Call).signal);
    },
  };

  try {
    for (let lap = 1; ; lap++) {
      call = core.pipeline.prepare(entry, {
        channel: order.channel,
        caller,
        arguments: order.arguments,
        meta: order.mcp.trace,
        admitted: { responses: order.responses },
        peer,
      });
      const settled = (call.settled = Promise.withResolvers()).promise;
      const outcome = await core.pipeline.run(call);
      const isHandedBack = ledger.isHandingOver && wasShutOut(call, outcome, task);
      const changes = isHandedBack
        ? { runs: task.runs - 1 }
        : changesFor(core, call, outcome, order);
      const { question } = changes;
      if (question && Object.keys(question.open).length === 0 && lap < mostLaps) {
        const { requestState } = question;
        order = { ...order, mcp: { ...order.mcp, inputResponses: undefined, requestState } };
        continue;
      }
      const last = await ledger.persist(() =>
        record({
          ...(lap < mostLaps ? changes : { end: failure(`${entry.name} never stopped asking.`) }),
          runner: undefined,
          message: undefined,
        }),
      );
      // A method that outlives its timeout keeps its place among those that run at once.
      if (call.stopped?.code !== "unavailable") await settled;
      return last;
    }
  } finally {
    clearInterval(beat);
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
