// Host, Origin and CORS: what keeps a web page from reaching a server that trusts its network.
import { isLoopback } from "../loopback.ts";
import type { Settings } from "../settings/table.ts";
import { requiresAuth } from "./auth.ts";
import { isText, Refusal, type Answer, type Inbound, type TextAnswer } from "./exchange.ts";

const proxyHeaders = [
  "forwarded",
  "x-forwarded-for",
  "x-forwarded-host",
  "x-forwarded-proto",
  "x-real-ip",
];

export class OriginChecks {
  /** Nothing protects the server but its address. */
  readonly #trustsLoopback: boolean;
  readonly #hosts: readonly string[] | undefined;
  readonly #origins: readonly string[] | undefined;
  #lastGoodHost: string | undefined;

  constructor(settings: Settings) {
    this.#hosts = settings.allowedHosts ?? (requiresAuth(settings) ? ["*"] : undefined);
    this.#trustsLoopback = !requiresAuth(settings) && settings.auth !== "none";
    this.#origins = settings.allowedOrigins;
  }

  /** Throws a `Refusal`. */
  check(inbound: Inbound): void {
    const host = inbound.header("host") ?? "";
    if (host !== this.#lastGoodHost && !this.#allowsHost(host.toLowerCase())) {
      throw new Refusal(403, `The Host ${JSON.stringify(host)} is not in allowedHosts.`);
    }
    this.#lastGoodHost = host;
    if (this.#trustsLoopback && proxyHeaders.some((name) => inbound.header(name) !== undefined)) {
      throw new Refusal(
        403,
        'This request came through a proxy. Set apiKey or auth; auth: "none" lets anyone in.',
      );
    }
    const origin = inbound.header("origin");
    if (origin === undefined) return;
    const isLocal = this.#origins === undefined && isLoopback(URL.parse(origin)?.hostname ?? "");
    if (!isLocal && !this.#sharesWith(origin)) {
      throw new Refusal(403, `The Origin ${JSON.stringify(origin)} is not in allowedOrigins.`);
    }
  }

  preflight(inbound: Inbound): TextAnswer {
    const headers = this.#sharesWith(inbound.header("origin")) && {
      "access-control-allow-methods": "GET, POST, DELETE",
      // Mcp-Param-* names depend on the tool, so no fixed list would do.
      "access-control-allow-headers": inbound.header("access-control-request-headers") ?? "",
      "access-control-max-age": "600",
    };
    return { status: 204, headers: { allow: "GET, POST, DELETE, OPTIONS", ...headers }, body: "" };
  }

  /** Lets a page on a listed origin read the answer. */
  withCors(inbound: Inbound, answer: Answer): Answer {
    const origin = this.#origins && inbound.header("origin");
    if (origin === undefined || !this.#sharesWith(origin)) return answer;
    const cors = {
      "access-control-allow-origin": origin,
      "access-control-expose-headers": "mcp-session-id, www-authenticate",
      vary: "origin",
    };
    if (isText(answer)) return { ...answer, headers: { ...answer.headers, ...cors } };
    for (const [name, value] of Object.entries(cors)) answer.headers.set(name, value);
    return answer;
  }

  #allowsHost(host: string): boolean {
    const name = host.replace(/:\d+$/, "");
    if (this.#hosts === undefined) return isLoopback(name);
    return this.#hosts.some((allowed) => allowed === "*" || allowed === name || allowed === host);
  }

  #sharesWith(origin: string | undefined): boolean {
    if (origin === undefined || this.#origins === undefined) return false;
    return this.#origins.includes(origin) || this.#origins.includes("*");
  }
}
