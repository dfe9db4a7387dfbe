import type {
  ListResourcesResult,
  ListResourceTemplatesResult,
  ProtocolError,
  ReadResourceResult,
  ServerContext,
} from "@modelcontextprotocol/server";
import * as encode from "../../../runtime/codecs/encode.ts";
import { resourceContents } from "../../../runtime/content.ts";
import type { Entry } from "../../../runtime/entry.ts";
import type { Invocation, Resource } from "../../../runtime/operations.ts";
import type { Success } from "../../../runtime/outcome.ts";
import { describeResource, isTemplate } from "../../wire/lists.ts";
import { catalogOf, type FoundResource } from "../catalog.ts";
import type { Client } from "../client.ts";
import { invalidParams } from "../errors.ts";
import { runFacet } from "./facet.ts";
import type { Plan } from "./plan.ts";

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

export function planRead(client: Client, { uri }: { uri: string }): Plan {
  const { entry, variables } = findResource(client, uri);
  const { mimeType } = entry.operation;
  const resultOf = ({ data, json }: Success): ReadResourceResult => {
    if (data === undefined) throw notFound(uri);
    const contents =
      json === undefined
        ? resourceContents(uri, data as string | Uint8Array, mimeType)
        : resourceContents(uri, json, mimeType ?? "application/json");
    return { contents: [contents] };
  };
  return { entry, args: variables, resultOf };
}

export async function subscribe(
  client: Client,
  { uri }: { uri: string },
  mcp: ServerContext,
): Promise<Record<string, never>> {
  const { entry, variables } = findResource(client, uri);
  const facet = { arguments: variables, call() {}, encoder: encode.absent() };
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

function findResource({ core }: Client, uri: string): FoundResource {
  const found = catalogOf(core).findResource(uri);
  if (!found) throw notFound(uri);
  return found;
}

/** Clients know this error by its `data`, which holds the URI and nothing else. */
function notFound(uri: string): ProtocolError {
  return invalidParams(`Resource not found: ${uri.slice(0, 200)}`, { uri });
}
