// The SDK's server, with mcpgen's handlers. They look operations up as requests come, so making
// one costs the same however many there are.
import {
  McpServer,
  Server,
  type ServerContext,
  type ServerOptions,
} from "@modelcontextprotocol/server";
import { isRecord } from "../../runtime/codecs/json.ts";
import type { Kind } from "../../runtime/entry.ts";
import { tasksExtension } from "../wire/capabilities.ts";
import { catalogOf } from "../wire/catalog.ts";
import type { Era } from "../wire/plain.ts";
import type { Client } from "./client.ts";
import { logSdkError, maskedError } from "./errors.ts";
import { handlers, type Handler } from "./handlers/table.ts";
import { checkHeadersOf } from "./handlers/tools.ts";
import { paramsAsSent } from "./params.ts";

/** The SDK refuses a handler or a notice without its capability, and `add` may bring any kind. */
const anyKind = { tools: {}, resources: {}, prompts: {}, completions: {} };

export class SdkServer {
  /** What the SDK's serving functions are given. */
  readonly product: McpServer | Server;
  readonly server: Server;
  readonly client: Client;
  readonly #era: Era;

  /** @param only - The one request that it will serve, where that is known. */
  constructor(client: Omit<Client, "capabilities">, era: Era, only?: unknown) {
    const { core } = client;
    const { logging } = catalogOf(core).capabilities[era];
    const options: ServerOptions = {
      capabilities: logging ? { ...anyKind, logging } : anyKind,
      ...(core.instructions && { instructions: core.instructions }),
    };
    const { name } = isRecord(only) && isRecord(only.params) ? only.params : {};
    const tool = typeof name === "string" && core.pipeline.findTool(name, client.channel);
    if (era === "modern" && tool && tool.operation.usesHeaders && methodOf(only) === "tools/call") {
      this.product = new McpServer(core.info, options);
      checkHeadersOf(this.product, tool);
      this.server = this.product.server;
    } else {
      this.product = this.server = new Server(core.info, options);
    }
    this.server.getCapabilities = () => catalogOf(core).capabilities[era];
    this.server.onerror = (error) => logSdkError(core, error);
    this.client = { ...client, capabilities: () => this.server.getClientCapabilities() };
    this.#era = era;
    this.offer(methodOf(only));
  }

  /** Answers the methods for what the server has now, or just one of them. */
  offer(only?: string): void {
    for (const [feature, methods] of Object.entries(handlers)) {
      for (const method in methods) {
        if ((only ?? method) !== method || !this.#has(feature)) continue;
        setHandler(this.server, method, methods[method] as Handler, this.client);
      }
    }
  }

  async offerTasks(): Promise<void> {
    if (!this.server.getCapabilities().extensions?.[tasksExtension]) return;
    const { core, caller } = this.client;
    (await import("../tasks/protocol.ts")).taskHandlers(core, this.server, { caller });
  }

  #has(feature: string): boolean {
    const { core } = this.client;
    const isAdvertised = `${feature}s` in catalogOf(core).capabilities[this.#era];
    return isAdvertised || core.registry.kindsSeen.has(feature as Kind);
  }
}

function setHandler(server: Server, method: string, handler: Handler, client: Client): void {
  const answer = async (params: unknown, mcp: ServerContext): Promise<Record<string, never>> => {
    try {
      return await (handler(client, params as never, mcp) as Promise<Record<string, never>>);
    } catch (thrown) {
      throw maskedError(client.core, thrown);
    }
  };
  const params = paramsAsSent.get(method);
  if (params) server.setRequestHandler(method, { params }, answer);
  else server.setRequestHandler(method as "ping", (request, mcp) => answer(request.params, mcp));
}

export function methodOf(message: unknown): string | undefined {
  return isRecord(message) && typeof message.method === "string" ? message.method : undefined;
}
