// Runs in a pool's thread: decodes, calls and projects, with the same code as the main thread.
import { deserialize } from "node:v8";
import { workerData } from "node:worker_threads";
import workerpool from "workerpool";
import { entriesOf, type Entry } from "../../runtime/entry.ts";
import { stackOf, ToolError } from "../../runtime/errors.ts";
import type { ServerHandle } from "../../runtime/handle.ts";
import type { Operations } from "../../runtime/operations.ts";
import { decodeAnswers, decodeCall } from "../../runtime/pipeline/arguments.ts";
import { Call, type Peer } from "../../runtime/pipeline/call.ts";
import { Reply } from "../../runtime/pipeline/outcome.ts";
import { projectResult } from "../../runtime/pipeline/results.ts";
import { Secrets } from "../../runtime/secrets.ts";
import { assemble } from "../../runtime/wiring/assemble.ts";
import { makeContext } from "../context/context.ts";
import { detachedMcp } from "../context/detached.ts";
import { rationed, rations } from "../context/rations.ts";
import { makeCaller } from "../core.ts";
import type { Definition } from "../definition.ts";
import {
  packThrown,
  type ThreadCall,
  type ThreadData,
  type ThreadEvent,
  type ThreadResult,
} from "./messages.ts";

const emit: (event: ThreadEvent) => void = workerpool.workerEmit;

const ended = new ToolError("The call has ended.", { code: "cancelled" });

const secrets = new Secrets();

/** The server is on the main thread, and cannot answer this one at once. */
const handle = new Proxy({} as ServerHandle, {
  get(_, member) {
    if (member === "resourceUpdated") return (uri: string) => emit({ updated: uri });
    throw new Error(`A @worker method cannot use context.server.${String(member)}.`);
  },
});

export function serveCalls(definition: Definition): void {
  const { groups, maxDepth } = workerData as ThreadData;
  let made: { entries: Map<string, Entry>; disposables: AsyncDisposableStack } | undefined;
  let current: Call | undefined;

  async function makeServices(): Promise<NonNullable<typeof made>> {
    const roots = groups.flatMap((group) => definition.operations[group] ?? []);
    const ingredients = { environment: process.env, services: {}, secrets };
    const { values, disposables } = await assemble(roots, ingredients);
    const entries = entriesOf({ groups: values as Operations[], middleware: [] }, "tool");
    return { entries: new Map(entries.map((entry) => [entry.name, entry])), disposables };
  }

  async function run(message: Uint8Array): Promise<ThreadResult> {
    const request = deserialize(message) as ThreadCall;
    let entry: Entry | undefined;
    try {
      made ??= await makeServices();
      entry = made.entries.get(request.tool);
      if (!entry) throw new Error(`${definition.origin} no longer has ${request.tool}. Restart.`);
      const call = (current = prepare(entry, request));
      await using _ = { [Symbol.asyncDispose]: async () => call.disposables?.disposeAsync() };
      const refusal = decodeCall(call, maxDepth);
      if (refusal) throw new ToolError(refusal.message, refusal);
      decodeAnswers(call);
      const data = projectResult(entry, await entry.operation.call(call.args, call), maxDepth);
      return data instanceof Reply ? { reply: data.result } : { data };
    } catch (thrown) {
      return { thrown: packThrown(thrown, entry) };
    } finally {
      // A report from a forgotten timer must not reach the next caller.
      if (current) current.stopped ??= ended;
      current = undefined;
    }
  }

  async function dispose(): Promise<void> {
    const call = current;
    call?.cancel();
    await call?.disposables?.disposeAsync();
    await made?.disposables.disposeAsync();
  }

  // As on the main thread, a forgotten promise does not end the call that happens to be running.
  process.on("unhandledRejection", (error) => {
    console.error(secrets.redact(`Unhandled rejection in a @worker thread: ${stackOf(error)}`));
  });
  workerpool.worker({ run, dispose }, { onTerminate: dispose });
}

function prepare(entry: Entry, request: ThreadCall): Call {
  const { channel, caller, responses, mcp } = request;
  const peer: Peer = {
    ...rationed(rations.scant, emit),
    ...(mcp && { mcp: detachedMcp(mcp, () => call.signal) }),
  };
  const admitted = { responses };
  const call: Call = new Call(
    entry,
    { channel, caller: makeCaller(caller), arguments: request.arguments, admitted, peer },
    (self) => makeContext({ secrets, handle }, self),
  );
  return call;
}
