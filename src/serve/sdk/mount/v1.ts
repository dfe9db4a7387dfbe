// `@modelcontextprotocol/sdk`, which has no `input_required`: here its questions are put one by one.
import {
  isSpecType,
  type AuthInfo,
  type CallToolRequestParams,
  type InputRequests,
  type InputRequiredResult,
  type Notification,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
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

type V1Server = Pick<Server, "elicitInput" | "createMessage" | "listRoots"> & {
  isMessageIgnored?(level: string, sessionId?: string): boolean;
};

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
    const inputResponses = await ask(server, extra, inputRequests);
    mcp = contextOf(server, extra, inputResponses, requestState);
  }
  throw new Error(`${params.name} still asks for input after ${mostRounds} rounds.`);
}

async function ask(
  server: V1Server,
  extra: Extra,
  requests: InputRequests,
): Promise<Record<string, unknown>> {
  const options = optionsFor(extra);
  const responses = await Array.fromAsync(Object.entries(requests), async ([key, request]) => {
    if (request.method === "roots/list") return [key, await server.listRoots(undefined, options)];
    return request.method === "elicitation/create"
      ? [key, await server.elicitInput(request.params, options)]
      : [key, await server.createMessage(request.params, options)];
  });
  return Object.fromEntries(responses) as Record<string, unknown>;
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
