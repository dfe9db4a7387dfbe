// Tasks for a client with no tasks extension: it waits a while, then comes back with the task's id.
import { ProtocolError } from "@modelcontextprotocol/server";
import { text } from "../../runtime/content.ts";
import { ToolError } from "../../runtime/errors.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import { Reply } from "../../runtime/pipeline/outcome.ts";
import { passOn } from "../context/detached.ts";
import type { Core } from "../core.ts";
import { errorResult } from "../wire/tool-result.ts";
import { checkAnswers } from "./answers.ts";
import type { Ledger } from "./ledger.ts";
import { inputRequestsOf } from "./questions.ts";
import type { Task } from "./task.ts";
import { tasksOf, type Tasks } from "./tasks.ts";

/** The record is read this often, in case a notice was lost. */
const pollMs = 2000;

/** A call of a `@task` tool. */
export async function startAndWait(core: Core, call: Call): Promise<Reply> {
  const tasks = await tasksOf(core);
  const { ledger } = tasks;
  const resumed = call.request.peer?.mcp?.mcpReq.requestState();
  if (typeof resumed === "string") {
    // The client is back with the answers to a question, and this is still the call that made the task.
    const task = await rejoin(core, tasks, call, resumed);
    if (call.stopped) tasks.abandon(task);
    return replyFor(core, task);
  }

  const id = crypto.randomUUID();
  ledger.untold.add(id);
  const task = await follow(core, ledger, call, id, () => tasks.create(call, id, true));
  // Nobody will ever ask for a task whose id they were not told.
  if (task.end) ledger.persist(() => ledger.queue.remove(task)).catch(() => {});
  else if (call.stopped) tasks.abandon(task);
  return replyFor(core, task);
}

/** The built-in `task_result`. */
export async function awaitResult(core: Core, call: Call, id: string): Promise<Reply> {
  return replyFor(core, await rejoin(core, await tasksOf(core), call, id));
}

/** The built-in `task_cancel`. */
export async function cancelTask(core: Core, call: Call, id: string): Promise<string> {
  const tasks = await tasksOf(core);
  const task = await tasks.cancel(await find(tasks, call, id));
  if (task?.end?.status === "cancelled") return cancellation(task);
  return "The task had already ended. Call task_result for its result.";
}

async function find(tasks: Tasks, { caller }: Call, id: string): Promise<Task> {
  const task = await tasks.find(id, caller);
  if (task) return task;
  throw new ToolError("There is no task with that taskId. It may have expired.", {
    code: "task_not_found",
  });
}

/** Follows a task that an earlier request made, after giving it any answers that this one brings. */
async function rejoin(core: Core, tasks: Tasks, call: Call, id: string): Promise<Task> {
  const responses = call.request.peer?.mcp?.mcpReq.inputResponses;
  const task = await follow(core, tasks.ledger, call, id, async () => {
    const found = await find(tasks, call, id);
    if (!responses) return found;
    checkAnswers(found, responses);
    return (await tasks.answer(found, responses)) ?? found;
  });
  if (task.end && !call.stopped) tasks.ledger.queue.markFetched(id);
  return task;
}

/** Passes on a task's progress until it ends or asks, or `taskWait` is over. Gives its record then. */
async function follow(
  core: Core,
  ledger: Ledger,
  call: Call,
  id: string,
  open: () => Promise<Task>,
): Promise<Task> {
  const { promise: waited, resolve: stop } = Promise.withResolvers<unknown>();
  let latest: Task | undefined;
  const learn = (task: Task | undefined): void => {
    if (task && task.revision > (latest?.revision ?? -1)) latest = task;
    if (latest?.end ?? latest?.question ?? ledger.isHandingOver) stop(undefined);
  };
  const refresh = (): Promise<void> => ledger.queue.read(id).then(learn, () => {});

  // Watching starts first, so as to miss nothing; passing on, once the caller is known to own it.
  let isOwner = ledger.untold.has(id);
  using whileWaiting = new DisposableStack();
  whileWaiting.defer(() => ledger.untold.delete(id));
  whileWaiting.use(
    ledger.watch(id, (notice) => {
      learn(notice.task);
      if (isOwner) passOn(notice, call);
    }),
  );
  const opened = await open();
  isOwner = true;
  learn(opened);

  let isOverdue = false;
  const deadline = setTimeout(() => stop((isOverdue = true)), core.settings.taskWait);
  const poll = setInterval(() => void refresh(), pollMs);
  if (call.stopped) stop(undefined);
  else call.signal.addEventListener("abort", stop);
  await waited;
  clearTimeout(deadline);
  clearInterval(poll);
  if (isOverdue) await refresh();
  return latest ?? opened;
}

function replyFor(core: Core, task: Task): Reply {
  const { id: taskId, end, question } = task;
  const { envelope } = core.settings;
  if (end?.status === "completed") return new Reply(end.result);
  if (end?.status === "cancelled") {
    return new Reply(errorResult({ code: "cancelled", message: cancellation(task) }, envelope));
  }
  if (end?.fault) return new Reply(errorResult(end.fault, envelope));
  if (end) throw new ProtocolError(end.error.code, end.error.message, end.error.data);
  if (question) {
    const inputRequests = inputRequestsOf(question);
    return new Reply({ resultType: "input_required", inputRequests, requestState: taskId });
  }
  const state = task.runner ? "running" : "waiting its turn";
  const progress = task.message ? ` (${task.message})` : "";
  const advice = `Do not call it again: call task_result with taskId "${taskId}" to wait for its result, or task_cancel to stop it.`;
  return new Reply({
    content: [text(`${task.tool} is still ${state}${progress}. ${advice}`)],
    _meta: { "mcpgen/task": { taskId, status: "working" } },
  });
}

function cancellation({ tool, runs, round }: Task): string {
  const warning = runs + round > 0 ? " It had started: what it changed is not undone." : "";
  return `${tool} was cancelled.${warning}`;
}
