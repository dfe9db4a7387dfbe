import type { ServerContext } from "@modelcontextprotocol/server";
import type { Encoder } from "../../../runtime/codecs/codec.ts";
import * as decode from "../../../runtime/codecs/decode.ts";
import type { Entry } from "../../../runtime/entry.ts";
import type { Invocation, Operation } from "../../../runtime/operations.ts";
import * as returns from "../../../runtime/returns.ts";
import { rpcErrorOf } from "../../wire/json-rpc.ts";
import type { Client } from "../client.ts";
import { protocolError } from "../errors.ts";
import { runRequest } from "../round.ts";

/** Completing an operation's argument, listing its resources, or subscribing to one. */
export interface Facet<Data> {
  /** What middleware sees. */
  readonly arguments: object;
  readonly call: (call: Invocation) => unknown;
  readonly encoder: Encoder<never, Data>;
}

/** Passes the pipeline under the operation's name, scopes and limits, and asks the person nothing. */
export async function runFacet<Data>(
  client: Client,
  mcp: ServerContext,
  entry: Entry,
  facet: Facet<Data>,
): Promise<Data | undefined> {
  const operation = {
    throws: entry.operation.throws,
    input: decode.json(),
    call: (_: unknown, call: Invocation) => facet.call(call),
    output: returns.value(facet.encoder),
  } as Operation;
  const derived = { ...entry, operation, asksFirst: false, facet: mcp.mcpReq.method };
  const outcome = await runRequest(client, mcp, derived, facet.arguments);
  if (outcome.status === "error") throw protocolError(rpcErrorOf(outcome));
  return outcome.status === "ok" ? (outcome.data as Data | undefined) : undefined;
}
