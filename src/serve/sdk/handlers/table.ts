import type { ServerContext } from "@modelcontextprotocol/server";
import type { Kind } from "../../../runtime/entry.ts";
import { answerOf, type Target } from "../../wire/reads.ts";
import type { Client } from "../client.ts";
import { invalidParams, protocolError } from "../errors.ts";
import { runRequest } from "../round.ts";
import { complete } from "./completion.ts";
import { listPrompts, promptNamed } from "./prompts.ts";
import { listResources, listTemplates, resourceAt, subscribe, unsubscribe } from "./resources.ts";
import { callTool, listTools } from "./tools.ts";

/** The SDK has checked the params against the method's schema. */
export type Handler = (client: Client, params: never, mcp: ServerContext) => object;

/** Each method that mcpgen answers, under what a server must have to offer it. */
export const handlers: Readonly<Record<Kind | "completion", Readonly<Record<string, Handler>>>> = {
  tool: { "tools/list": onePage(listTools), "tools/call": callTool },
  resource: {
    "resources/list": onePage(listResources),
    "resources/templates/list": onePage(listTemplates),
    "resources/read": reading(resourceAt),
    "resources/subscribe": subscribe,
    "resources/unsubscribe": unsubscribe,
  },
  prompt: { "prompts/list": onePage(listPrompts), "prompts/get": reading(promptNamed) },
  completion: { "completion/complete": complete },
};

function reading(find: (client: Client, params: never) => Target): Handler {
  return async (client, params, mcp) => {
    const { entry, args } = find(client, params);
    const answer = answerOf(entry, params, await runRequest(client, mcp, entry, args));
    if ("error" in answer) throw protocolError(answer.error);
    return answer.result;
  };
}

function onePage(list: Handler): Handler {
  return (client, params: { cursor?: string } | undefined, mcp) => {
    if (params?.cursor) throw invalidParams("Invalid cursor: this list has only one page.");
    return list(client, params as never, mcp);
  };
}
