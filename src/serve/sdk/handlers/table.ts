import type { ServerContext } from "@modelcontextprotocol/server";
import type { Kind } from "../../../runtime/entry.ts";
import type { Client } from "../client.ts";
import { invalidParams } from "../errors.ts";
import { runRequest } from "../round.ts";
import { complete } from "./completion.ts";
import { finish, type Planner } from "./plan.ts";
import { listPrompts, planPrompt } from "./prompts.ts";
import { listResources, listTemplates, planRead, subscribe, unsubscribe } from "./resources.ts";
import { callTool, listTools } from "./tools.ts";

/** The SDK has checked the params against the method's schema. */
export type Handler = (client: Client, params: never, mcp: ServerContext) => object;

/** Each method that mcpgen answers, under what a server must have to offer it. */
export const handlers: Readonly<Record<Kind | "completion", Readonly<Record<string, Handler>>>> = {
  tool: { "tools/list": onePage(listTools), "tools/call": callTool },
  resource: {
    "resources/list": onePage(listResources),
    "resources/templates/list": onePage(listTemplates),
    "resources/read": planned(planRead),
    "resources/subscribe": subscribe,
    "resources/unsubscribe": unsubscribe,
  },
  prompt: { "prompts/list": onePage(listPrompts), "prompts/get": planned(planPrompt) },
  completion: { "completion/complete": complete },
};

function planned(planner: Planner): Handler {
  return async (client, params, mcp) => {
    const plan = planner(client, params);
    return finish(plan, await runRequest(client, mcp, plan.entry, plan.args));
  };
}

function onePage(list: Handler): Handler {
  return (client, params: { cursor?: string } | undefined, mcp) => {
    if (params?.cursor) throw invalidParams("Invalid cursor: this list has only one page.");
    return list(client, params as never, mcp);
  };
}
