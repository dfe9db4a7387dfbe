// One request's way through the pipeline. A round that ends in a question is joined to the next by
// signed state in the modern era, and in the legacy one by waiting here for the answer.
import type { InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import { isTool, type Entry } from "../../runtime/entry.ts";
import { messageOf, ToolError } from "../../runtime/errors.ts";
import type { Tool } from "../../runtime/operations.ts";
import type { Call, CallRequest } from "../../runtime/pipeline/call.ts";
import { Reply, type Outcome } from "../../runtime/pipeline/outcome.ts";
import { Asked, createAsking } from "../asking/asking.ts";
import { bindingOf } from "../asking/binding.ts";
import type { Core } from "../core.ts";
import type * as Tasks from "../tasks/protocol.ts";
import { errorIn } from "../wire/json-rpc.ts";
import type { Client } from "./client.ts";
import { putQuestions } from "./legacy-questions.ts";
import { SdkPeer } from "./peer.ts";
import { signState, verifyState, type RequestState } from "./request-state.ts";

/** How many times one request of a legacy client may stop to ask. */
const mostRounds = 32;

let tasks: Promise<typeof Tasks> | undefined;

export async function runRequest(
  client: Client,
  mcp: ServerContext,
  entry: Entry,
  args: unknown,
): Promise<Outcome> {
  using peer = new SdkPeer(client, mcp);
  const { core, channel, caller } = client;
  const { id, signal, _meta: meta, requestState, inputResponses } = mcp.mcpReq;
  const signed = requestState();
  if (typeof signed === "string" && (entry.asksFirst || entry.operation.mayAsk)) {
    const binding = bindingOf(caller, entry, args);
    peer.resume(await verifyState(core.store, signed, binding, mcp), inputResponses);
  } else if (signed !== undefined) {
    peer.resume({}, inputResponses);
  }

  // One who may not call it must hear that from the pipeline, and nothing of tasks.
  const isTask = isTool(entry) && entry.operation.task && !core.policy.denial(entry, caller);
  for (let round = 1; ; round++) {
    const defer = isTask ? await deferFor(client, peer.mcp, entry) : undefined;
    const request = { channel, caller, arguments: args, signal, id, meta, peer, defer };
    const call = core.pipeline.prepare(entry, request);
    const outcome = await core.pipeline.run(call);
    if (outcome.status === "error" && outcome.rpc) {
      return { ...outcome, rpc: errorIn(peer.era, outcome.rpc) };
    }
    if (outcome.status !== "reply" || outcome.result.resultType !== "input_required") {
      return outcome;
    }

    const state = await stateAfter(core, call, outcome);
    if (peer.era === "modern") return withSignedState(core, call, outcome, state);
    try {
      if (round > mostRounds) throw new Error(`It has been asked ${mostRounds} times already.`);
      const { inputRequests = {} } = outcome.result as Partial<InputRequiredResult>;
      peer.resume(state, await putQuestions(mcp, peer.capabilities, inputRequests));
    } catch (thrown) {
      return fail(core, call, unanswered(call, outcome, messageOf(thrown)));
    }
  }
}

async function deferFor(
  { core, isMounted }: Client,
  mcp: ServerContext,
  entry: Entry<Tool>,
): Promise<CallRequest["defer"]> {
  tasks ??= import("../tasks/protocol.ts");
  // The user's own SDK server does not answer `tasks/get`, whatever its client has declared.
  return (await tasks).deferFor(core, entry, isMounted ? undefined : mcp);
}

async function stateAfter(core: Core, call: Call, reply: Reply): Promise<RequestState> {
  if (reply instanceof Asked) return { ticket: reply.ticket };
  const ticket = call.entry.asksFirst ? await core.part(createAsking).carryOver(call) : undefined;
  return { ticket, own: reply.result.requestState as string | undefined };
}

async function withSignedState(
  core: Core,
  { entry, caller, request }: Call,
  reply: Reply,
  state: RequestState,
): Promise<Reply> {
  if (state.own === undefined && state.ticket === undefined) return reply;
  const binding = bindingOf(caller, entry, request.arguments);
  return new Reply({ ...reply.result, requestState: await signState(core.store, state, binding) });
}

function unanswered({ entry: { name } }: Call, question: Reply, reason: string): ToolError {
  return question instanceof Asked
    ? new ToolError(`${name} did not run. It must first ask the person, and could not: ${reason}`, {
        code: "confirmation_required",
      })
    : new ToolError(`${name} needs input from the client, and got none: ${reason}`, {
        code: "unavailable",
      });
}

/** A last round, which runs no method, has the failure redacted, logged and counted like any other. */
async function fail({ pipeline }: Core, call: Call, error: ToolError): Promise<Outcome> {
  const request = {
    ...call.request,
    arguments: call.sent,
    admitted: { responses: {} },
    defer: () => Promise.reject(error),
  };
  return pipeline.run(pipeline.prepare(call.entry, request));
}
