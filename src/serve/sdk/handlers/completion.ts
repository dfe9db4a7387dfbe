import type {
  CompleteRequestParams,
  CompleteResult,
  ServerContext,
} from "@modelcontextprotocol/server";
import * as encode from "../../../runtime/codecs/encode.ts";
import type { Entry } from "../../../runtime/entry.ts";
import type { Invocation, Prompt, Resource } from "../../../runtime/operations.ts";
import { catalogOf } from "../../wire/catalog.ts";
import type { Client } from "../client.ts";
import { invalidParams } from "../errors.ts";
import { runFacet } from "./facet.ts";
import { promptNamed } from "./prompts.ts";

/** The protocol's limit. */
const mostValues = 100;

const encoder = encode.array(encode.string());

export async function complete(
  client: Client,
  { ref, argument: { name, value: typed }, context }: CompleteRequestParams,
  mcp: ServerContext,
): Promise<CompleteResult> {
  const entry = findReferent(client, ref);
  const { complete: completions = {} } = entry.operation;
  const completion = Object.hasOwn(completions, name) ? completions[name] : undefined;
  const others = context?.arguments ?? {};
  const call = (invocation: Invocation): unknown =>
    typeof completion === "function"
      ? completion(typed, others, invocation)
      : (completion ?? []).filter((value) => value.toLowerCase().startsWith(typed.toLowerCase()));
  const facet = { arguments: { ...others, [name]: typed }, call, encoder };
  const values = (await runFacet(client, mcp, entry, facet)) ?? [];
  const total = values.length;
  return {
    completion: { values: values.slice(0, mostValues), total, hasMore: total > mostValues },
  };
}

function findReferent(client: Client, ref: CompleteRequestParams["ref"]): Entry<Prompt | Resource> {
  if (ref.type === "ref/prompt") return promptNamed(client, { name: ref.name }).entry;
  const entry = catalogOf(client.core).resources.get(ref.uri);
  if (entry) return entry;
  throw invalidParams(`There is no resource template ${JSON.stringify(ref.uri.slice(0, 200))}.`);
}
