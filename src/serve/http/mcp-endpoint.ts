// An authenticated MCP request: the fast path if it is plain, and otherwise the SDK.
import { missingScopes, type Caller } from "../../runtime/caller.ts";
import { isRecord } from "../../runtime/codecs/json.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";
import { rpcCodes } from "../../runtime/rpc-error.ts";
import { andThen, type Soon } from "../../runtime/soon.ts";
import type { Core } from "../core.ts";
import {
  answerStatically,
  callResponse,
  loadingFor,
  negotiate,
  preparePlainCall,
} from "../wire/fast-path.ts";
import type { RequestId } from "../wire/json-rpc.ts";
import {
  cancelledId,
  legacyVersions,
  modernVersion,
  readPlain,
  type PlainMessage,
} from "../wire/plain.ts";
import { createCancellations } from "./cancellations.ts";
import { insufficientScope } from "./challenge.ts";
import { accepted, jsonAnswer, type Answer, type Inbound } from "./exchange.ts";
import { openSession, sessionHeader } from "./session.ts";

/** Kept, as each `import()` would resolve its path again. */
let bridge: Promise<typeof import("../sdk/http.ts")> | undefined;

export function answerMcp(
  core: Core,
  inbound: Inbound,
  caller: Caller,
  body: unknown,
): Soon<Answer> {
  const locked = core.jwt ? askForScopes(core, inbound, caller, body) : undefined;
  if (locked) return locked;
  const plain = readPlain(body);
  return andThen(loadingFor(plain), () => dispatch(core, inbound, caller, body, plain));
}

function dispatch(
  core: Core,
  inbound: Inbound,
  caller: Caller,
  body: unknown,
  plain: PlainMessage | undefined,
): Soon<Answer> {
  const answer =
    plain && hasPlainHeaders(inbound, plain)
      ? answerPlain(core, inbound, caller, plain)
      : undefined;
  return (
    answer ??
    (bridge ??= import("../sdk/http.ts")).then(({ createHttpBridge }) =>
      core.part(createHttpBridge).handle(inbound.request(true), caller, body),
    )
  );
}

function hasPlainHeaders(inbound: Inbound, { era, method, params }: PlainMessage): boolean {
  const version = inbound.header("mcp-protocol-version");
  if (era === "legacy") {
    const accept = inbound.header("accept");
    const takesJson =
      accept === undefined || accept.includes("application/json") || accept.includes("*/*");
    return takesJson && (version === undefined || legacyVersions.includes(version));
  }
  const name = method === "resources/read" ? params.uri : params.name;
  const namesMatch = name === undefined || inbound.header("mcp-name") === name;
  return version === modernVersion && inbound.header("mcp-method") === method && namesMatch;
}

function answerPlain(
  core: Core,
  inbound: Inbound,
  caller: Caller,
  plain: PlainMessage,
): Soon<Answer> | undefined {
  if (plain.id === undefined) return takeNotification(core, inbound, caller, plain);
  const call = preparePlainCall(core, plain, "http", caller);
  if (call) return runCall(core, inbound, plain, plain.id, call);
  const response = answerStatically(core, plain, "http", caller);
  if (response === undefined) return undefined;
  const version = plain.method === "initialize" ? negotiate(plain) : undefined;
  if (version === undefined) return jsonAnswer(200, response);
  return jsonAnswer(200, response, { [sessionHeader]: openSession(version, plain.params) });
}

function runCall(
  core: Core,
  inbound: Inbound,
  plain: PlainMessage,
  id: RequestId,
  call: Call,
): Soon<Answer> {
  const running = core.pipeline.run(call);
  if (!(running instanceof Promise)) return callAnswer(core, plain, call, running);
  // The modern era cancels by hanging up. In the old one that is no cancellation: a POST is.
  const session = plain.era === "legacy" ? inbound.header(sessionHeader) : undefined;
  if (plain.era === "modern") inbound.onDisconnect(() => call.cancel());
  const unwatch =
    session && core.part(createCancellations).watch(call.caller, session, id, () => call.cancel());
  return running.then((outcome) => {
    if (unwatch) unwatch();
    return call.stopped?.code === "cancelled" ? accepted : callAnswer(core, plain, call, outcome);
  });
}

function callAnswer(core: Core, plain: PlainMessage, call: Call, outcome: Outcome): Answer {
  // The one error of a method's own that the spec gives an HTTP status.
  const lacksCapability =
    outcome.status === "error" && outcome.rpc?.code === rpcCodes.missingCapability;
  const status = lacksCapability && plain.era === "modern" ? 400 : 200;
  return jsonAnswer(status, callResponse(core, plain, call, outcome));
}

function takeNotification(
  core: Core,
  inbound: Inbound,
  caller: Caller,
  plain: PlainMessage,
): Answer | undefined {
  if (plain.era !== "legacy") return undefined;
  if (plain.method === "notifications/initialized") return accepted;
  const id = cancelledId(plain);
  const session = inbound.header(sessionHeader);
  if (id !== undefined && session) core.part(createCancellations).cancel(caller, session, id);
  return id === undefined ? undefined : accepted;
}

/** Answers 403 for a tool that only more scopes would open, so that the client can step up. */
function askForScopes(
  core: Core,
  inbound: Inbound,
  caller: Caller,
  body: unknown,
): Soon<Answer> | undefined {
  if (!isRecord(body) || body.method !== "tools/call" || !isRecord(body.params)) return undefined;
  const { name, arguments: args } = body.params;
  const entry = typeof name === "string" ? core.pipeline.findTool(name, "http") : undefined;
  if (!entry || !core.policy.isModeOn(entry) || missingScopes(caller, entry.scopes).length === 0)
    return undefined;
  const id = typeof body.id === "string" || typeof body.id === "number" ? body.id : null;
  // The pipeline refuses it too, and so logs and counts it like any other refusal.
  const refused = core.pipeline.callTool(entry.name, { channel: "http", caller, arguments: args });
  return andThen(refused, () => {
    const denial = core.policy.denial(entry, caller) ?? "";
    return insufficientScope(core, inbound, id, entry.scopes, denial).answer;
  });
}
