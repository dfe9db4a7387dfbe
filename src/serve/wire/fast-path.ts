// Answers the plain requests whose answers the compiler already knows how to give, with no SDK.
import type { Caller } from "../../runtime/caller.ts";
import { isRecord } from "../../runtime/codecs/json.ts";
import { talksBack, type Entry } from "../../runtime/entry.ts";
import type { Call, Channel } from "../../runtime/pipeline/call.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";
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
import type * as Reads from "./reads.ts";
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

let reads: typeof Reads | undefined;
let loading: Promise<unknown> | undefined;

/**
 * What to wait for before this message is judged. The code for reads and prompts is loaded by the
 * first of them, and meanwhile every message waits, so that no cancellation overtakes its request.
 */
export function loadingFor(plain: PlainMessage | undefined): Promise<unknown> | undefined {
  if (reads) return undefined;
  if (plain?.method === "resources/read" || plain?.method === "prompts/get") {
    // Should this fail, the request goes to the SDK's side, which reports it.
    loading ??= import("./reads.ts").then((loaded) => (reads = loaded)).catch(() => {});
  }
  return loading;
}

/** The call that this request makes, if it is of a tool, resource or prompt that never talks back. */
export function preparePlainCall(
  core: Core,
  plain: PlainMessage,
  channel: Channel,
  caller: Caller,
): Call | undefined {
  const target =
    plain.method === "tools/call" ? toolOf(core, plain, channel) : reads?.targetOf(core, plain);
  if (!target || talksBack(target.entry)) return undefined;
  return core.pipeline.prepare(target.entry, {
    channel,
    caller,
    arguments: target.args,
    id: plain.id,
    meta: plain.meta,
    // At this level the log shows both the arguments and the result, after the method has run.
    onlyJson: !core.log.enabled.trace,
  });
}

function toolOf(
  core: Core,
  plain: PlainMessage,
  channel: Channel,
): { entry: Entry; args: unknown } | undefined {
  const { name, arguments: args } = plain.params;
  if (typeof name !== "string" || !hasOnly(plain, callParams)) return undefined;
  if (args !== undefined && !isRecord(args)) return undefined;
  const entry = core.pipeline.findTool(name, channel);
  if (!entry || entry.operation.task || entry.operation.usesHeaders) return undefined;
  return { entry, args };
}

export function callResponse(
  core: Core,
  plain: PlainMessage,
  call: Call,
  outcome: Outcome,
): string {
  const id = plain.id ?? 0;
  if (reads && call.entry.kind !== "tool") {
    const answer = reads.answerOf(call.entry, plain.params, outcome);
    if ("error" in answer) return errorResponse(id, errorIn(plain.era, answer.error));
    const caching = plain.era === "modern" && call.entry.kind === "resource" ? uncached : "";
    return resultResponse(id, membersOf(answer.result) + caching + trailer(core, plain));
  }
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
  return membersOf({ ...facts, capabilities, instructions });
}

function membersOf(result: object): string {
  return JSON.stringify(result).slice(1, -1);
}

/** The members that close a result: its `_meta`, and what the modern era adds to each. */
function trailer(core: Core, { era }: PlainMessage, meta?: object): string {
  if (era === "legacy") return meta ? `,"_meta":${JSON.stringify(meta)}` : "";
  const metaText = meta
    ? JSON.stringify({ ...meta, [serverInfoKey]: core.info })
    : `{"${serverInfoKey}":${core.infoText}}`;
  return `,"resultType":"complete","_meta":${metaText}`;
}
