// Answers the plain requests whose answers the compiler already knows how to give, with no SDK.
import type { Call, Channel } from "../../runtime/call.ts";
import type { Caller } from "../../runtime/caller.ts";
import { isRecord } from "../../runtime/codecs/json.ts";
import { talksBack } from "../../runtime/entry.ts";
import type { Outcome } from "../../runtime/outcome.ts";
import type { Core } from "../core.ts";
import { capabilitiesOf } from "./capabilities.ts";
import { errorIn, errorResponse, resultResponse } from "./json-rpc.ts";
import { listText, type ListName } from "./lists.ts";
import {
  hasOnly,
  isCapabilities,
  isClientInfo,
  legacyVersions,
  modernVersion,
  serverInfoKey,
  type PlainMessage,
} from "./plain.ts";
import { toolResult } from "./tool-result.ts";

const callParams = ["name", "arguments"];

const listNames = new Map<string, ListName>([
  ["tools/list", "tools"],
  ["prompts/list", "prompts"],
  ["resources/list", "resources"],
  ["resources/templates/list", "resourceTemplates"],
]);

/** What the SDK says of every answer that a client may cache. */
const uncached = `,"ttlMs":0,"cacheScope":"private"`;

/** The call that this request makes, if it is to a tool that can never talk back. */
export function preparePlainCall(
  core: Core,
  plain: PlainMessage,
  channel: Channel,
  caller: Caller,
): Call | undefined {
  const { name, arguments: args } = plain.params;
  if (plain.method !== "tools/call" || typeof name !== "string") return undefined;
  if (!hasOnly(plain, callParams) || (args !== undefined && !isRecord(args))) return undefined;
  const entry = core.pipeline.findTool(name, channel);
  if (!entry || talksBack(entry)) return undefined;
  if (entry.operation.task || entry.operation.usesHeaders) return undefined;
  return core.pipeline.prepare(entry, {
    channel,
    caller,
    arguments: args,
    id: plain.id,
    meta: plain.meta,
    onlyJson: true,
  });
}

export function callResponse(
  core: Core,
  plain: PlainMessage,
  call: Call,
  outcome: Outcome,
): string {
  const id = plain.id ?? 0;
  if (outcome.status === "error" && outcome.rpc)
    return errorResponse(id, errorIn(plain.era, outcome.rpc));
  const result = toolResult(call.entry, outcome, core.settings.envelope);
  const [first] = result.content;
  // The text is the structured content, already serialized.
  const members =
    result.structuredContent && first?.type === "text"
      ? `"content":[{"type":"text","text":${JSON.stringify(first.text)}}],"structuredContent":${first.text}`
      : `"content":${JSON.stringify(result.content)}`;
  const flagged = result.isError ? `${members},"isError":true` : members;
  return resultResponse(id, flagged + trailer(core, plain, result._meta));
}

/** The answer to a handshake, a ping or a list. */
export function answerStatically(
  core: Core,
  plain: PlainMessage,
  channel: Channel,
  caller: Caller,
): string | undefined {
  const { id, method, era } = plain;
  if (id === undefined) return undefined;
  if (method === "initialize") {
    const protocolVersion = negotiate(plain);
    const serverInfo = core.info;
    return (
      protocolVersion && resultResponse(id, introduce(core, plain, { protocolVersion, serverInfo }))
    );
  }
  if (!hasOnly(plain, [])) return undefined;
  if (method === "ping") return era === "legacy" ? resultResponse(id, "") : undefined;
  const listName = listNames.get(method);
  const members =
    method === "server/discover" && era === "modern"
      ? introduce(core, plain, { supportedVersions: [modernVersion] })
      : listName && listText(core, listName, channel, caller);
  if (members === undefined) return undefined;
  return resultResponse(id, era === "modern" ? members + uncached + trailer(core, plain) : members);
}

/** The version to speak, for a plain `initialize`. */
export function negotiate(plain: PlainMessage): string | undefined {
  const { protocolVersion: wanted, capabilities, clientInfo } = plain.params;
  if (plain.era !== "legacy" || typeof wanted !== "string") return undefined;
  if (!isCapabilities(capabilities) || !isClientInfo(clientInfo)) return undefined;
  return legacyVersions.includes(wanted) ? wanted : legacyVersions[0];
}

function introduce(core: Core, { era }: PlainMessage, facts: object): string {
  const capabilities = capabilitiesOf(core, era);
  const instructions = core.instructions || undefined;
  return JSON.stringify({ ...facts, capabilities, instructions }).slice(1, -1);
}

/** The members that close a result: its `_meta`, and what the modern era adds to each. */
function trailer(core: Core, { era }: PlainMessage, meta?: object): string {
  if (era === "legacy") return meta ? `,"_meta":${JSON.stringify(meta)}` : "";
  const metaText = meta
    ? JSON.stringify({ ...meta, [serverInfoKey]: core.info })
    : `{"${serverInfoKey}":${core.infoText}}`;
  return `,"resultType":"complete","_meta":${metaText}`;
}
