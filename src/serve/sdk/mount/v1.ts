// `@modelcontextprotocol/sdk`, which has no `input_required`: here its questions are put one by one.
import {
  isSpecType,
  type AuthInfo,
  type CallToolRequestParams,
  type InputRequest,
  type InputRequests,
  type InputRequiredResult,
  type Notification,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { messageOf } from "../../../runtime/errors.ts";
import { answerWithinMs, mostRounds } from "../../asking/tickets.ts";
import { invalidParams } from "../errors.ts";
import { internalsOf, type CallTool, type Line } from "./line.ts";

/** The line's `RequestHandlerExtra`. */
interface Extra {
  readonly requestId: string | number;
  readonly signal: AbortSignal;
  readonly sessionId?: string;
  readonly authInfo?: AuthInfo;
  readonly _meta?: object;
  readonly sendNotification: (notification: Notification) => Promise<void>;
  readonly sendRequest: unknown;
}

type V1Server = Pick<
  Server,
  "elicitInput" | "createMessage" | "listRoots" | "getClientCapabilities"
> & {
  isMessageIgnored?(level: string, sessionId?: string): boolean;
};

/** A round that asks nothing means "try again soon". */
const pollMs = 250;

export function v1Line(sdkServer: { readonly server: object }): Line<Extra> {
  const { handlers } = internalsOf<Extra>(sdkServer);
  return {
    authInfoOf: (extra) => extra.authInfo,
    setHandler: (method, handler) => void handlers.set(method, handler),
    async call({ params }, extra, callTool) {
      if (!isSpecType.CallToolRequestParams(params)) {
        throw invalidParams("Invalid tools/call request: arguments must be an object.");
      }
      const server = sdkServer.server as V1Server;
      return callInRounds(server, params as CallToolRequestParams, extra, callTool);
    },
  };
}

async function callInRounds(
  server: V1Server,
  params: CallToolRequestParams,
  extra: Extra,
  callTool: CallTool,
): ReturnType<CallTool> {
  let mcp = contextOf(server, extra);
  for (let round = 0; round <= mostRounds; round++) {
    const result = await callTool(params, mcp);
    if (result.resultType !== "input_required") return result;
    const { inputRequests = {}, requestState } = result as InputRequiredResult;
    try {
      mcp = contextOf(server, extra, await ask(server, extra, inputRequests), requestState);
    } catch (thrown) {
      return failure(`${params.name} could not ask the client: ${messageOf(thrown)}`);
    }
  }
  return failure(`${params.name} still asks for input after ${mostRounds} rounds.`);
}

/** The result that the other line gives in the same case. */
function failure(text: string): Record<string, unknown> {
  return { content: [{ type: "text", text }], isError: true };
}

async function ask(
  server: V1Server,
  extra: Extra,
  requests: InputRequests,
): Promise<Record<string, unknown>> {
  const responses = await Array.fromAsync(Object.entries(requests), async ([key, request]) => [
    key,
    await send(server, request, optionsFor(extra)),
  ]);
  if (responses.length === 0) await new Promise((resolve) => setTimeout(resolve, pollMs));
  return Object.fromEntries(responses) as Record<string, unknown>;
}

/** This line checks the client's capabilities only for elicitation. */
function send(server: V1Server, request: InputRequest, options: object): Promise<unknown> {
  if (request.method === "elicitation/create") {
    const { params } = request;
    const id = params.mode === "url" && { elicitationId: crypto.randomUUID() };
    return server.elicitInput({ ...id, ...params }, options);
  }
  const capability = request.method === "roots/list" ? "roots" : "sampling";
  if (!server.getClientCapabilities()?.[capability]) {
    throw new Error(`it has not declared the capability ${capability}.`);
  }
  return request.method === "roots/list"
    ? server.listRoots(undefined, options)
    : server.createMessage(request.params, options);
}

function optionsFor({ requestId, signal }: Extra): object {
  return { relatedRequestId: requestId, signal, timeout: answerWithinMs };
}

/** `context.mcp` has one shape, whichever line serves the call. */
function contextOf(
  server: V1Server,
  extra: Extra,
  inputResponses?: Record<string, unknown>,
  requestState?: string,
): ServerContext {
  const { requestId, signal, sessionId, authInfo, _meta, sendNotification, sendRequest } = extra;
  const related = optionsFor(extra);
  const mcpReq = {
    id: requestId,
    method: "tools/call",
    _meta,
    signal,
    inputResponses,
    requestState: () => requestState,
    notify: sendNotification,
    send: sendRequest,
    async log(level: string, data: unknown, logger?: string) {
      if (server.isMessageIgnored?.(level, sessionId)) return;
      await sendNotification({ method: "notifications/message", params: { level, data, logger } });
    },
    elicitInput: (params: never, options?: object) =>
      server.elicitInput(params, { ...related, ...options }),
    requestSampling: (params: never, options?: object) =>
      server.createMessage(params, { ...related, ...options }),
  };
  return { sessionId, mcpReq, http: authInfo && { authInfo } } as ServerContext;
}
