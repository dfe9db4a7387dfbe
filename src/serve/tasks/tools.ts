// All that a server loads of tasks before it has one.
import * as decode from "../../runtime/codecs/decode.ts";
import type { Source } from "../../runtime/entry.ts";
import { stackOf } from "../../runtime/errors.ts";
import { tool } from "../../runtime/operations.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import * as returns from "../../runtime/returns.ts";
import { builtIn } from "../built-ins.ts";
import type { Core } from "../core.ts";

/** How a client with no tasks extension comes back for a task. */
export function taskTools(core: Core): Source {
  const { taskWait } = core.settings;
  const taskId = { type: "string", description: "From the answer of the tool that is running." };
  const common = {
    closedWorld: true,
    usesContext: true,
    inputSchema: { type: "object", properties: { taskId }, required: ["taskId"] },
    input: decode.object({ taskId: decode.string() }),
    output: returns.text,
  } as const;
  return builtIn({
    task_result: tool({
      ...common,
      mode: "read",
      description: `Wait up to ${taskWait / 1000} s for a tool that is still running, and get its result. Call it again until it has one.`,
      timeout: `${taskWait + 10_000}ms`,
      mayAsk: true,
      // A `Reply` goes out as it is, whatever the row's `output`.
      call: async (args, call) =>
        (await import("./waiting.ts")).awaitResult(core, call as Call, args.taskId) as never,
    }),
    task_cancel: tool({
      ...common,
      mode: "write",
      idempotent: true,
      description: "Stop a tool that is still running. What it has already changed is not undone.",
      call: async (args, call) =>
        (await import("./waiting.ts")).cancelTask(core, call as Call, args.taskId),
    }),
  });
}

/** A replica listens to the others from the start, and works on their tasks too. */
export function startTasks(core: Core): void {
  const { settings, registry, policy } = core;
  // Asking for the store opens it.
  if (settings.redisUrl === undefined || !core.store) return;
  if (!registry.all("tool").some((entry) => entry.operation.task && policy.isModeOn(entry))) return;
  import("./tasks.ts")
    .then(({ tasksOf }) => tasksOf(core))
    .catch((error: unknown) => core.log.write("error", "tasks", { error: stackOf(error) }));
}
