// Tasks on the wire. The SDK's extension checks the requests; the SDK bridge calls these two.
import {
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
  type ServerExtensionContext,
} from "@modelcontextprotocol/server";
import {
  declaresTasksExtension,
  TASKS_EXTENSION_ID,
  TasksExtension,
  type DetailedTask,
  type TaskStore,
} from "@modelcontextprotocol/server/ext/tasks";
import type { Caller } from "../../runtime/caller.ts";
import type { Entry } from "../../runtime/entry.ts";
import { ToolError } from "../../runtime/errors.ts";
import type { Tool } from "../../runtime/operations.ts";
import type { CallRequest } from "../../runtime/pipeline/call.ts";
import { Reply } from "../../runtime/pipeline/outcome.ts";
import type { Core } from "../core.ts";
import { retentionMs } from "../store/task-queue.ts";
import { checkAnswers } from "./answers.ts";
import { inputRequestsOf } from "./questions.ts";
import type { Task } from "./task.ts";
import { tasksOf, type Tasks } from "./tasks.ts";
import { startAndWait } from "./waiting.ts";

const pollIntervalMs = 1000;

/** What takes over a call of a `@task` tool once it is admitted. */
export function deferFor(
  core: Core,
  entry: Entry<Tool>,
  mcp: ServerContext | undefined,
): CallRequest["defer"] {
  if (mcp && declaresTasksExtension(mcp)) {
    return async (call) => {
      const tasks = await tasksOf(core);
      const task = await tasks.create(call, crypto.randomUUID(), false);
      if (call.stopped) tasks.abandon(task);
      return new Reply({ resultType: "task", ...describe(task) });
    };
  }
  if (entry.operation.task !== "required") return (call) => startAndWait(core, call);
  throw new MissingRequiredClientCapabilityError(
    { requiredCapabilities: { extensions: { [TASKS_EXTENSION_ID]: {} } } },
    `${entry.name} runs only as a task, so the client must declare the extension ${TASKS_EXTENSION_ID}.`,
  );
}

/** Serves `tasks/get`, `tasks/update` and `tasks/cancel` to one caller. */
export function taskHandlers(core: Core, server: Server, { caller }: { caller: Caller }): void {
  const withTask = async <Result>(id: string, use: (task: Task, tasks: Tasks) => Result) => {
    try {
      const tasks = await tasksOf(core);
      const task = await tasks.find(id, caller);
      return task && (await use(task, tasks));
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      throw new ProtocolError(ProtocolErrorCode.InternalError, error.message, { code: error.code });
    }
  };
  // Tasks are made by the pipeline, and never by the extension.
  const store: Omit<TaskStore, "create"> = {
    get: (id) =>
      withTask(id, (task, { ledger }) => {
        if (task.end) ledger.queue.markFetched(id);
        return describe(task);
      }),
    cancel: async (id) => !!(await withTask(id, (task, tasks) => tasks.cancel(task))),
    update: async (id, responses) =>
      !!(await withTask(id, (task, tasks) => {
        checkAnswers(task, responses);
        return tasks.answer(task, responses);
      })),
  };
  const host: Pick<ServerExtensionContext, "setRequestHandler" | "use"> = {
    setRequestHandler: server.setRequestHandler.bind(server),
    use() {},
  };
  new TasksExtension(store as TaskStore).setup(host as ServerExtensionContext);
}

function describe(task: Task): DetailedTask {
  const { id: taskId, createdAt, updatedAt, message, question, end } = task;
  const common = {
    taskId,
    createdAt: new Date(createdAt).toISOString(),
    lastUpdatedAt: new Date(updatedAt).toISOString(),
    // Counted from its creation, and true even if it ends this moment.
    ttlMs: Math.max(0, updatedAt - createdAt) + retentionMs.ended,
    pollIntervalMs,
  };
  if (end?.status === "failed") {
    return {
      ...common,
      status: "failed",
      statusMessage: end.error.message,
      error: { ...end.error },
    };
  }
  if (end) return { ...common, ...end };
  if (question) {
    const inputRequests = inputRequestsOf(question);
    return { ...common, status: "input_required", inputRequests } as DetailedTask;
  }
  return { ...common, status: "working", ...(message !== undefined && { statusMessage: message }) };
}
