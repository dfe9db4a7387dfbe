// One request's way through the pipeline, with the state that joins it to an earlier or a later one.
import type { ServerContext } from "@modelcontextprotocol/server";
import type { Call } from "../../runtime/call.ts";
import { isTool, type Entry } from "../../runtime/entry.ts";
import { Reply, type Outcome } from "../../runtime/outcome.ts";
import { Asked, createAsking } from "../asking/asking.ts";
import { bindingOf } from "../asking/binding.ts";
import type { Core } from "../core.ts";
import { errorIn } from "../wire/json-rpc.ts";
import type { Client } from "./client.ts";
import { SdkPeer } from "./peer.ts";
import { signState, verifyState, type RequestState } from "./request-state.ts";

export async function runRound(
  client: Client,
  mcp: ServerContext,
  entry: Entry,
  args: unknown,
): Promise<Outcome> {
  const { core, channel, caller } = client;
  const signed = mcp.mcpReq.requestState();
  const state =
    typeof signed === "string" && (entry.asksFirst || entry.operation.mayAsk)
      ? await verifyState(core.store, signed, bindingOf(caller, entry, args), mcp)
      : undefined;
  const context = signed === undefined ? mcp : withOwnState(mcp, state);
  const peer = new SdkPeer(client, context, state?.ticket);
  const { id, signal, _meta: meta } = mcp.mcpReq;
  // One who may not call it must hear that from the pipeline, and nothing of tasks.
  const defer =
    isTool(entry) && entry.operation.task && !core.policy.denial(entry, caller)
      ? (await import("../tasks/protocol.ts")).deferFor(
          core,
          entry,
          client.isMounted ? undefined : context,
        )
      : undefined;
  const request = { channel, caller, arguments: args, signal, id, meta, peer, defer };

  const call = core.pipeline.prepare(entry, request);
  const outcome = await core.pipeline.run(call);
  peer.close();
  if (outcome.status === "error" && outcome.rpc) {
    return { ...outcome, rpc: errorIn(mcp.mcpReq.envelope ? "modern" : "legacy", outcome.rpc) };
  }
  const asks = outcome.status === "reply" && outcome.result.resultType === "input_required";
  return asks ? withSignedState(core, call, outcome) : outcome;
}

/** A method reads back what it gave, and never anything that was not verified. */
function withOwnState(mcp: ServerContext, state: RequestState | undefined): ServerContext {
  const requestState = <Own>(): Own | undefined => state?.own as Own | undefined;
  return { ...mcp, mcpReq: { ...mcp.mcpReq, requestState } };
}

async function withSignedState(core: Core, call: Call, reply: Reply): Promise<Reply> {
  const { entry, caller, request } = call;
  const own = reply.result.requestState as string | undefined;
  const ticket =
    reply instanceof Asked
      ? reply.ticket
      : entry.asksFirst
        ? await core.part(createAsking).carryOver(call)
        : undefined;
  if (own === undefined && ticket === undefined) return reply;
  const binding = bindingOf(caller, entry, request.arguments);
  const requestState = await signState(core.store, { binding, ticket, own });
  return new Reply({ ...reply.result, requestState });
}
