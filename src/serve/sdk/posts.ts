// A POST for the SDK. The modern era is the SDK's own handler; the legacy one needs a transport of ours.
import {
  classifyInboundRequest,
  createMcpHandler,
  type CreateMcpHandlerOptions,
  type JSONRPCMessage,
  type McpHttpHandler,
} from "@modelcontextprotocol/server";
import type { Caller } from "../../runtime/caller.ts";
import type { Core } from "../core.ts";
import { modernVersion, readPlain } from "../wire/plain.ts";
import { eventOf, narrowListen } from "./changes.ts";
import { logSdkError } from "./errors.ts";
import { LegacyRequests } from "./legacy-http/requests.ts";
import { acceptsOf, refuse } from "./responses.ts";
import { methodOf, SdkServer } from "./server.ts";

/** Each modern client that wants change notices holds one open. */
const maxSubscriptions = 10_000;

export class Posts {
  readonly #core: Core;
  readonly #legacy: LegacyRequests;
  readonly #modern: Readonly<Record<"streaming" | "json" | "listening", McpHttpHandler>>;
  /** What the SDK's factory needs to know of a request. */
  readonly #requests = new WeakMap<Request, { caller: Caller; body: unknown }>();
  readonly #unanswered = new Set<Promise<unknown>>();
  #isDraining = false;

  constructor(core: Core) {
    this.#core = core;
    this.#legacy = new LegacyRequests(core, (work) => this.#track(work));
    const bus: NonNullable<CreateMcpHandlerOptions["bus"]> = {
      publish: () => {},
      subscribe: (listener) => core.onChange((change) => listener(eventOf(change))),
    };
    this.#modern = {
      streaming: this.#createHandler({}),
      // The SDK warns that this mode drops notifications, which is why it is chosen.
      json: this.#createHandler({ responseMode: "json", logger: { warn() {} } }),
      // Closing a handler ends all that it serves, and these must end before the calls do.
      listening: this.#createHandler({ bus, maxSubscriptions }),
    };
  }

  /** @param cancelled - The ids of the legacy requests that have been cancelled so far. */
  handle(
    request: Request,
    caller: Caller,
    body: unknown,
    cancelled: ReadonlySet<unknown>,
  ): Promise<Response> {
    if (isLegacy(request, body)) {
      return this.#legacy.handle(
        request,
        caller,
        body as JSONRPCMessage | JSONRPCMessage[],
        cancelled,
      );
    }
    this.#requests.set(request, { caller, body });
    if (methodOf(body) === "subscriptions/listen") {
      if (this.#isDraining) return Promise.resolve(refuse(503, "The server is shutting down."));
      const parsedBody = narrowListen(this.#core, caller, body);
      return this.#modern.listening.fetch(request, { parsedBody });
    }
    const handler = acceptsOf(request).stream ? this.#modern.streaming : this.#modern.json;
    const response = handler.fetch(request, { parsedBody: body });
    this.#track(response);
    return response;
  }

  async drain(): Promise<void> {
    // With Redis, the answer to a question can still arrive by way of another replica.
    await (this.#core.settings.redisUrl ? this.#stopListening() : this.close());
    await Promise.allSettled(this.#unanswered);
  }

  /** Ends what would wait for ever. Calls end by themselves, once the pipeline has stopped them. */
  close(): Promise<void> {
    this.#legacy.stopAsking();
    return this.#stopListening();
  }

  #stopListening(): Promise<void> {
    this.#isDraining = true;
    return this.#modern.listening.close();
  }

  #track(work: Promise<unknown>): void {
    const forget = (): boolean => this.#unanswered.delete(work);
    this.#unanswered.add(work);
    work.then(forget, forget);
  }

  #createHandler(options: CreateMcpHandlerOptions): McpHttpHandler {
    const core = this.#core;
    return createMcpHandler(
      async ({ requestInfo }) => {
        const { caller, body } = this.#requests.get(requestInfo as Request) ?? {};
        if (!caller) throw new Error("The SDK has not passed the request on.");
        const sdk = new SdkServer({ core, channel: "http", caller }, "modern", body);
        if (methodOf(body)?.startsWith("tasks/")) await sdk.offerTasks();
        return sdk.product;
      },
      { ...options, legacy: "reject", onerror: (error) => logSdkError(core, error) },
    );
  }
}

/** A legacy body is valid JSON-RPC: whatever is not, the modern handler refuses. */
function isLegacy({ headers }: Request, body: unknown): boolean {
  const version = headers.get("mcp-protocol-version");
  // The SDK's verdict costs several parses, so the plain cases skip it.
  const era = readPlain(body)?.era;
  if (era === "modern" && version === modernVersion) return false;
  if (era === "legacy" && (version ?? "") < modernVersion) return true;
  const claimed = version === null ? {} : { protocolVersionHeader: version };
  return classifyInboundRequest({ httpMethod: "POST", body, ...claimed }).kind === "legacy";
}
