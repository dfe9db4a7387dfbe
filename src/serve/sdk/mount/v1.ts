import {
  isSpecType,
  type AuthInfo,
  type CallToolRequestParams,
  type Notification,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { answerWithinMs } from "../../asking/tickets.ts";
import { invalidParams } from "../errors.ts";
import type { Line } from "./line.ts";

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

type V1Server = Pick<Server, "elicitInput" | "createMessage"> & {
  isMessageIgnored?(level: string, sessionId?: string): boolean;
};

/** `@modelcontextprotocol/sdk`. */
export function v1Line(sdkServer: { readonly server: object }): Line<Extra> {
  return {
    authInfoOf: (extra) => extra.authInfo,
    async call({ params }, extra, callTool) {
      if (!isSpecType.CallToolRequestParams(params)) {
        throw invalidParams("Invalid tools/call request: arguments must be an object.");
      }
      const mcp = contextOf(sdkServer.server as V1Server, extra);
      return callTool(params as CallToolRequestParams, mcp);
    },
  };
}

/** `context.mcp` has one shape, whichever line serves the call. */
function contextOf(server: V1Server, extra: Extra): ServerContext {
  const { requestId, signal, sessionId, authInfo, _meta, sendNotification, sendRequest } = extra;
  const related = { relatedRequestId: requestId, signal, timeout: answerWithinMs };
  const mcpReq = {
    id: requestId,
    method: "tools/call",
    _meta,
    signal,
    requestState: () => undefined,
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
