// How operations appear in the protocol's lists, for the fast path and the SDK alike.
import type { Caller } from "../../runtime/caller.ts";
import type { JsonObject } from "../../runtime/codecs/json.ts";
import type { Entry } from "../../runtime/entry.ts";
import type { Prompt, Resource, Tool } from "../../runtime/operations.ts";
import type { Channel } from "../../runtime/pipeline/call.ts";
import type { Core } from "../core.ts";
import type { Settings } from "../settings/table.ts";
import { envelopeSchema } from "./tool-result.ts";

export type ListName = "tools" | "prompts" | "resources" | "resourceTemplates";

/** The argument that carries a ticket under `confirm: "token"`. */
export const confirmationArgument = "confirmation";

export function describeTool({ name, mode, operation }: Entry<Tool>, settings: Settings) {
  const { title, description, inputSchema, confirm, idempotent, nonDestructive, closedWorld } =
    operation;
  const takesTicket = confirm !== undefined && settings.confirm === "token";
  const outputSchema = settings.envelope ? envelopeSchema(operation) : operation.outputSchema;
  return {
    name,
    title,
    description,
    inputSchema: takesTicket ? withTicket(inputSchema) : inputSchema,
    // The answer that a task is still running has no structured content, which a schema demands.
    outputSchema: operation.task === "optional" ? undefined : outputSchema,
    annotations: {
      readOnlyHint: mode === "read",
      ...(idempotent && { idempotentHint: true }),
      ...(nonDestructive && { destructiveHint: false }),
      ...(closedWorld && { openWorldHint: false }),
    },
  };
}

function withTicket(schema: JsonObject): JsonObject {
  const description =
    "Leave this out at first. Once the person has agreed to the question in the error, call again with its ticket here.";
  const properties = schema.properties as JsonObject;
  return {
    ...schema,
    properties: { ...properties, [confirmationArgument]: { type: "string", description } },
  };
}

export function describePrompt({ name, operation }: Entry<Prompt>) {
  const { title, description } = operation;
  return { name, title, description, arguments: operation.arguments };
}

export function isTemplate({ operation }: Entry<Resource>): boolean {
  return operation.uri.includes("{");
}

export function describeResource(entry: Entry<Resource>) {
  const { uri, title, description, mimeType } = entry.operation;
  const address = isTemplate(entry) ? { uriTemplate: uri } : { uri };
  return { ...address, name: entry.name, title, description, mimeType };
}

/** A list's member as JSON. `undefined` where the server has no such list, or code must run. */
export function listText(
  core: Core,
  name: ListName,
  channel: Channel,
  caller: Caller,
): string | undefined {
  const member = <Row extends Entry>(entries: Row[], describe: (entry: Row) => object): string => {
    const texts = entries.map((entry) =>
      core.descriptions.getOrInsertComputed(entry, () => JSON.stringify(describe(entry))),
    );
    return `"${name}":[${texts.join(",")}]`;
  };
  const kind = name === "tools" ? "tool" : name === "prompts" ? "prompt" : "resource";
  if (core.registry.all(kind).length === 0) return undefined;
  if (kind === "tool") {
    return member(core.visible(kind, channel, caller), (entry) =>
      describeTool(entry, core.settings),
    );
  }
  if (kind === "prompt") return member(core.visible(kind, channel, caller), describePrompt);
  const resources = core.visible(kind, channel, caller);
  if (name === "resourceTemplates") return member(resources.filter(isTemplate), describeResource);
  if (resources.some(({ operation }) => operation.list)) return undefined;
  return member(
    resources.filter((entry) => !isTemplate(entry)),
    describeResource,
  );
}
