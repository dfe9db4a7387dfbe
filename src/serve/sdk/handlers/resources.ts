import type {
  ListResourcesResult,
  ListResourceTemplatesResult,
  ServerContext,
} from "@modelcontextprotocol/server";
import * as encode from "../../../runtime/codecs/encode.ts";
import type { Entry } from "../../../runtime/entry.ts";
import type { Invocation, Resource } from "../../../runtime/operations.ts";
import { catalogOf } from "../../wire/catalog.ts";
import { describeResource, isTemplate } from "../../wire/lists.ts";
import { resourceNotFound, type Target } from "../../wire/reads.ts";
import type { Client } from "../client.ts";
import { protocolError } from "../errors.ts";
import { runFacet } from "./facet.ts";

const maybe = encode.optional(encode.string());
const listing = encode.array(
  encode.object({
    uri: encode.string(),
    name: maybe,
    title: maybe,
    description: maybe,
    mimeType: maybe,
  }),
);

export function listTemplates({ core, channel, caller }: Client): ListResourceTemplatesResult {
  const templates = core.visible("resource", channel, caller).filter(isTemplate);
  return { resourceTemplates: templates.map(describeResource) } as ListResourceTemplatesResult;
}

export async function listResources(
  client: Client,
  _: unknown,
  mcp: ServerContext,
): Promise<ListResourcesResult> {
  const entries = client.core.visible("resource", client.channel, client.caller);
  const fixed = entries.filter((entry) => !isTemplate(entry)).map(describeResource);
  const listed = await Promise.all(entries.map((entry) => listUnder(client, mcp, entry)));
  return { resources: [...fixed, ...listed.flat()] } as ListResourcesResult;
}

async function listUnder(
  client: Client,
  mcp: ServerContext,
  entry: Entry<Resource>,
): Promise<object[]> {
  const { list, description, mimeType } = entry.operation;
  if (!list) return [];
  const call = async (invocation: Invocation): Promise<unknown> =>
    (await list(invocation)).map((item) => (typeof item === "string" ? { uri: item } : item));
  const items = await runFacet(client, mcp, entry, { arguments: {}, call, encoder: listing });
  return (items ?? []).map((item) => ({ name: item.uri, description, mimeType, ...item }));
}

export async function subscribe(
  client: Client,
  { uri }: { uri: string },
  mcp: ServerContext,
): Promise<Record<string, never>> {
  const { entry, args } = resourceAt(client, { uri });
  const facet = { arguments: args, call() {}, encoder: encode.absent() };
  await runFacet(client, mcp, entry, facet);
  await client.subscriptions?.add(uri);
  return {};
}

export async function unsubscribe(
  client: Client,
  { uri }: { uri: string },
): Promise<Record<string, never>> {
  await client.subscriptions?.delete(uri);
  return {};
}

export function resourceAt({ core }: Client, { uri }: { uri: string }): Target<Resource> {
  const target = catalogOf(core).findResource(uri);
  if (target) return target;
  throw protocolError(resourceNotFound(uri));
}
