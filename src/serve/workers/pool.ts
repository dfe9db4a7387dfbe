import { entriesOf, type Source } from "../../runtime/entry.ts";
import { stackOf } from "../../runtime/errors.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import { Reply } from "../../runtime/pipeline/outcome.ts";
import { projectResult } from "../../runtime/pipeline/results.ts";
import { passOn, snapshotOf } from "../context/detached.ts";
import type { Core, Part } from "../core.ts";
import { unpackThrown, type ThreadEvent } from "./messages.ts";
import { Threads } from "./threads.ts";

/** How often to look for threads whose code the server no longer has. */
const retireMs = 2000;

export interface Pool extends Part {
  /** Gives a `@worker` method's projected result, or throws what it threw. */
  run(call: Call): Promise<unknown>;
}

export function createPool(core: Core): Pool {
  const { maxDepth } = core.settings;
  const bySource = new Map<Source, Threads>();
  const warned = new Set<string>();

  function startThreads(source: Source): Threads {
    const groups = entriesOf(source, "tool")
      .filter(({ operation, group }) => operation.worker && !source.needsGiven?.(group))
      .map(({ group }) => group);
    return new Threads(source.origin ?? "", { groups: [...new Set(groups)], maxDepth });
  }

  async function retire(source: Source, threads: Threads): Promise<void> {
    bySource.delete(source);
    await threads[Symbol.asyncDispose]().catch((error: unknown) => {
      core.log.write("error", "disposing a thread's services", { error: stackOf(error) });
    });
  }

  const timer = setInterval(() => {
    const served = new Set(core.registry.all("tool").map(({ source }) => source));
    for (const [source, threads] of bySource) {
      if (!served.has(source) && threads.isIdle) void retire(source, threads);
    }
  }, retireMs).unref();

  /** A thread would make the real thing in place of the instance that it cannot be given. */
  async function runHere(call: Call): Promise<unknown> {
    const { entry } = call;
    if (!warned.has(entry.name)) {
      const message = "@worker runs on the main thread, as it needs an instance from `services`";
      core.log.write("warn", message, { tool: entry.name });
      warned.add(entry.name);
    }
    return projectResult(entry, await entry.operation.call(call.args, call), maxDepth);
  }

  return {
    async run(call) {
      const { entry, caller, sent, responses, request } = call;
      if (entry.source.needsGiven?.(entry.group)) return runHere(call);
      const { channel, peer } = request;
      const mcp = peer?.mcp && snapshotOf(peer.mcp);
      const onEvent = (event: ThreadEvent): void => {
        passOn(event, call);
        if (event.updated !== undefined) core.handle.resourceUpdated(event.updated);
      };
      const result = await bySource
        .getOrInsertComputed(entry.source, startThreads)
        .run(
          { tool: entry.name, channel, caller, arguments: sent, responses, mcp },
          call.signal,
          onEvent,
        );
      if ("thrown" in result) throw await unpackThrown(result.thrown, entry);
      return "reply" in result ? new Reply(result.reply) : result.data;
    },

    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      await Promise.all([...bySource].map(([source, threads]) => retire(source, threads)));
    },
  };
}
