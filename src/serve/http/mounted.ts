import type { IncomingMessage, ServerResponse } from "node:http";
import type { Core } from "../core.ts";
import { requiresAuth } from "./auth.ts";
import { Refusal, type Answer, type Inbound } from "./exchange.ts";
import { createHandler } from "./handler.ts";
import { NodeInbound, sendAnswer } from "./node-adapter.ts";
import { toResponse, WebInbound } from "./web-adapter.ts";

export interface MountedHandlers {
  readonly fetch: (request: Request) => Promise<Response>;
  readonly node: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
}

const unprotected =
  'This server is mounted in an app, so it cannot know who can reach it. Set apiKey or auth; auth: "none" lets anyone in.';

/** `fetch` and `nodeHandler`, for an app that does its own listening and routing. */
export function mountedHandlers(core: Core): MountedHandlers {
  const handler = createHandler(core);
  const isDecided = requiresAuth(core.settings) || core.settings.auth === "none";
  if (!isDecided) core.log.write("error", unprotected);
  const handle = (inbound: Inbound): Promise<Answer> =>
    isDecided ? handler(inbound) : Promise.resolve(new Refusal(500, unprotected).answer);
  return {
    fetch: async (request) => toResponse(await handle(new WebInbound(request))),
    node: async (request, response) =>
      sendAnswer(response, await handle(new NodeInbound(request, response))),
  };
}
