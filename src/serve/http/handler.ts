import type { Caller } from "../../runtime/caller.ts";
import { stackOf } from "../../runtime/errors.ts";
import { rpcCodes } from "../../runtime/rpc-error.ts";
import { andThen, type Soon } from "../../runtime/soon.ts";
import type { Core } from "../core.ts";
import { createAuthenticator } from "./auth.ts";
import { metadata, metadataPath } from "./challenge.ts";
import { jsonAnswer, Refusal, refuseSize, type Answer, type Inbound } from "./exchange.ts";
import { answerMcp } from "./mcp-endpoint.ts";
import { OriginChecks } from "./origin-checks.ts";

const healthy = jsonAnswer(200, '{"status":"ok"}');

/**
 * The one HTTP handler, behind `run()`, `fetch` and `nodeHandler`. It never rejects.
 * @param mcpPath - Where the endpoint is. Without it, the app around us has done the routing.
 */
export function createHandler(core: Core, mcpPath?: string): (inbound: Inbound) => Promise<Answer> {
  const { maxMessageBytes } = core.settings;
  const origins = new OriginChecks(core.settings);
  const authenticate = createAuthenticator(core);
  const { jwt } = core;
  const isAt = (path: string, route: string): boolean =>
    mcpPath ? path === route : path.endsWith(route);

  function route(inbound: Inbound): Soon<Answer> {
    const { method, path } = inbound;
    const isRead = method === "GET" || method === "HEAD";
    // A load balancer probes by address, and the answer tells nothing.
    if (isRead && isAt(path, "/health")) return healthy;
    origins.check(inbound);
    if (method === "OPTIONS") return origins.preflight(inbound);
    if (isRead && path.includes("/.well-known/")) {
      const [, resourcePath] = path.split(metadataPath);
      if (!jwt || resourcePath === undefined) throw new Refusal(404, "Not found.");
      return metadata(core, jwt, inbound, resourcePath || "/mcp");
    }
    const isStatus = isRead && isAt(path, "/status");
    if (mcpPath && !isStatus && path !== mcpPath && path !== `${mcpPath}/`) {
      throw new Refusal(404, `Not found. The MCP endpoint is ${mcpPath}.`);
    }

    return andThen(authenticate(inbound), (caller) =>
      isStatus ? jsonAnswer(200, JSON.stringify(core.status(caller))) : serveMcp(inbound, caller),
    );
  }

  function serveMcp(inbound: Inbound, caller: Caller): Soon<Answer> {
    const { method } = inbound;
    if (method === "GET" || method === "DELETE") return answerMcp(core, inbound, caller, undefined);
    if (method !== "POST") {
      throw new Refusal(405, "Method not allowed.", { allow: "GET, POST, DELETE" });
    }
    if (!/^application\/json\s*(;|$)/i.test(inbound.header("content-type") ?? "")) {
      throw new Refusal(415, "Unsupported Media Type: Content-Type must be application/json");
    }
    if (Number(inbound.header("content-length")) > maxMessageBytes) {
      throw refuseSize(maxMessageBytes);
    }
    return inbound.body(maxMessageBytes).then((body) => answerMcp(core, inbound, caller, body));
  }

  function explain(thrown: unknown): Answer {
    if (thrown instanceof Refusal) return thrown.answer;
    core.log.write("error", "HTTP", { error: stackOf(thrown) });
    const error = { code: rpcCodes.internalError, message: "Internal server error" };
    return new Refusal(500, error).answer;
  }

  return async (inbound) => {
    try {
      return origins.withCors(inbound, await route(inbound));
    } catch (thrown) {
      return origins.withCors(inbound, explain(thrown));
    }
  };
}
