// How a client learns to get a token: RFC 6750's challenges and RFC 9728's metadata.
import { rpcCodes } from "../../runtime/rpc-error.ts";
import type { Core } from "../core.ts";
import type { JwtAuth } from "../settings/options.ts";
import type { RequestId } from "../wire/json-rpc.ts";
import { jsonAnswer, Refusal, type Inbound, type TextAnswer } from "./exchange.ts";

export const metadataPath = "/.well-known/oauth-protected-resource";

/** @param reason - What is wrong with the credentials; nothing where none were sent. */
export function challenge(core: Core, inbound: Inbound, reason: string | undefined): Refusal {
  const message = reason || "Send a token in the header Authorization: Bearer.";
  core.log.write("info", "unauthenticated", { reason: message });
  const details = reason ? { error: "invalid_token", error_description: reason } : {};
  return new Refusal(401, message, bearer(core, inbound, details));
}

export function insufficientScope(
  core: Core,
  inbound: Inbound,
  id: RequestId | null,
  scopes: readonly string[],
  message: string,
): Refusal {
  const error = { code: rpcCodes.serverError, message, data: { code: "permission_denied" } };
  const details = { error: "insufficient_scope", scope: scopes.join(" ") };
  return new Refusal(403, error, bearer(core, inbound, details), id);
}

export function metadata(core: Core, jwt: JwtAuth, inbound: Inbound, mcpPath: string): TextAnswer {
  // Clients ask for all of these at first, so those for changes are left to a step-up.
  const readScopes = core.registry
    .everything()
    .flatMap(({ mode, scopes }) => (mode === "read" ? scopes : []));
  const document = {
    resource: isWebUrl(jwt.audience) ? jwt.audience : resourceUrl(jwt, inbound, mcpPath).href,
    authorization_servers: [jwt.issuer],
    scopes_supported: readScopes.length > 0 ? [...new Set(readScopes)] : undefined,
    bearer_methods_supported: ["header"],
    resource_name: core.info.name,
  };
  return jsonAnswer(200, JSON.stringify(document));
}

function bearer(core: Core, inbound: Inbound, details: object): Record<string, string> {
  const { jwt } = core;
  const resource = jwt && resourceUrl(jwt, inbound, inbound.path.replace(/\/status$/, "/mcp"));
  const parameters = resource
    ? {
        ...details,
        resource_metadata: resource.origin + metadataPath + resource.pathname.replace(/\/$/, ""),
      }
    : { realm: "mcp", ...details };
  const pairs = Object.entries(parameters).map(([name, value]) => `${name}=${quoted(value)}`);
  return { "www-authenticate": `Bearer ${pairs.join(", ")}` };
}

/** The server's public URL: the audience where that is one, or else as the client addressed it. */
function resourceUrl({ audience }: JwtAuth, inbound: Inbound, path: string): URL {
  if (isWebUrl(audience)) return new URL(audience);
  const isTls = inbound.isTls || inbound.header("x-forwarded-proto") === "https";
  const url = URL.parse(`${isTls ? "https" : "http"}://${inbound.header("host")}`);
  if (!url) throw new Refusal(400, "The Host header is not valid.");
  url.pathname = path;
  return url;
}

function isWebUrl(text: string): boolean {
  return /^https?:\/\//.test(text) && URL.canParse(text);
}

function quoted(value: string): string {
  return `"${value.replaceAll(/[^ !#-[\]-~]/g, "?")}"`;
}
