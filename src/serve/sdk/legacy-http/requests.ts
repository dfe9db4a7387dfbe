// Legacy POSTs. Each gets an SDK server of its own, which is told the handshake from the session id.
import type {
  JSONRPCMessage,
  JSONRPCRequest,
  JSONRPCResponse,
  RequestId,
} from "@modelcontextprotocol/server";
import type { Caller } from "../../../runtime/caller.ts";
import { talksBack } from "../../../runtime/entry.ts";
import { rpcCodes } from "../../../runtime/rpc-error.ts";
import type { Core } from "../../core.ts";
import { createCancellations, type Cancellations } from "../../http/cancellations.ts";
import { openSession, readSession, sessionHeader } from "../../http/session.ts";
import { catalogOf } from "../../wire/catalog.ts";
import { maskedError } from "../errors.ts";
import { accept, acceptsOf, refuse } from "../responses.ts";
import { SdkServer } from "../server.ts";
import { Exchange } from "./exchange.ts";
import { AnswerRelay } from "./relay.ts";
import { StoredSession } from "./stored-session.ts";
import { refuseVersion } from "./version.ts";

/** Revision 2025-03-26 has batches. The limit is the SDK's. */
const largestBatch = 100;

const shuttingDown = "The server is shutting down.";

export class LegacyRequests {
  readonly #core: Core;
  readonly #relay: AnswerRelay;
  readonly #cancellations: Cancellations;
  readonly #track: (work: Promise<unknown>) => void;
  readonly #exchanges = new Set<Exchange>();
  #asks = true;

  constructor(core: Core, track: (work: Promise<unknown>) => void) {
    this.#core = core;
    this.#relay = new AnswerRelay(core.store);
    this.#cancellations = core.part(createCancellations);
    this.#track = track;
  }

  async handle(
    request: Request,
    caller: Caller,
    body: JSONRPCMessage | JSONRPCMessage[],
    cancelled: ReadonlySet<unknown>,
  ): Promise<Response> {
    const messages = Array.isArray(body) ? body : [body];
    const requests = messages.filter(isRequest);
    const refusal = refusalOf(request, messages.length, requests);
    if (refusal) return refusal;
    const sessionId = request.headers.get(sessionHeader);
    const session = sessionId ? new StoredSession(this.#core.store, caller, sessionId) : undefined;
    if (session) for (const message of messages) this.#passOn(session, message);
    if (requests.length === 0) return accept();

    const accepts = acceptsOf(request);
    const isBatch = Array.isArray(body);
    const exchange = new Exchange({ request, accepts, isBatch, session, relay: this.#relay });
    const client = { core: this.#core, channel: "http", caller, subscriptions: session } as const;
    const { server } = new SdkServer(client, "legacy", isBatch ? undefined : body);
    const [first] = requests;
    if (first?.method === "initialize") exchange.headersFor = (it) => newSession(first, it);
    await server.connect(exchange);
    if (session && requests.some((message) => this.#needsHandshake(message))) {
      // A client that takes no stream cannot be asked, whatever it has declared.
      const handshake = accepts.stream ? readSession(session.id) : undefined;
      if (handshake) await exchange.replay("initialize", handshake);
      const level = accepts.stream ? await session.logLevel() : undefined;
      if (level) await exchange.replay("logging/setLevel", { level });
    }
    if (session && requests.some(({ method }) => method === "logging/setLevel")) {
      server.use("logging/setLevel", async (message, mcp, next) => {
        const result = await next(message, mcp);
        await session.setLogLevel(message.params?.level as string).catch((thrown: unknown) => {
          throw maskedError(this.#core, thrown);
        });
        return result;
      });
    }
    const wanted = requests.filter(({ id }) => !cancelled.has(id));
    if (wanted.length === 0) return accept();
    this.#follow(exchange, session, wanted);
    return exchange.serve(wanted);
  }

  stopAsking(): void {
    this.#asks = false;
    for (const exchange of this.#exchanges) exchange.stopAsking(shuttingDown);
  }

  /** An answer or a cancellation is for a call that another POST has made. */
  #passOn(session: StoredSession, message: JSONRPCMessage): void {
    if (!("method" in message)) return this.#relay.pass(session, message);
    const id = message.params?.requestId as RequestId | undefined;
    if (message.method !== "notifications/cancelled" || id === undefined) return;
    this.#cancellations.cancel(session.caller, session.id, id);
  }

  /** Only a request that can talk back pays for the replay. */
  #needsHandshake({ method, params: { name, uri } = {} }: JSONRPCRequest): boolean {
    const { registry } = this.#core;
    const catalog = catalogOf(this.#core);
    if (method === "resources/list" || method === "completion/complete") {
      return catalog.capabilities.legacy.logging !== undefined;
    }
    const entry =
      typeof uri === "string" && method === "resources/read"
        ? catalog.findResource(uri)?.entry
        : registry.find(method === "prompts/get" ? "prompt" : "tool", name as string);
    return entry !== undefined && talksBack(entry);
  }

  /** Keeps an exchange within reach of cancellations and of shutdown, until it has finished. */
  #follow(
    exchange: Exchange,
    session: StoredSession | undefined,
    requests: readonly JSONRPCRequest[],
  ): void {
    const watches = session
      ? requests.map(({ id }) =>
          this.#cancellations.watch(session.caller, session.id, id, () => exchange.cancel(id)),
        )
      : [];
    if (!this.#asks) exchange.stopAsking(shuttingDown);
    this.#exchanges.add(exchange);
    this.#track(
      exchange.finished.then(() => {
        this.#exchanges.delete(exchange);
        for (const unwatch of watches) unwatch();
        exchange.stopAsking("The call has ended.");
      }),
    );
  }
}

function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return "method" in message && "id" in message;
}

function refusalOf(
  request: Request,
  count: number,
  requests: readonly JSONRPCRequest[],
): Response | undefined {
  const { json, stream } = acceptsOf(request);
  if (!json && !stream) {
    return refuse(406, "Not Acceptable: Client must accept application/json or text/event-stream");
  }
  if (count > largestBatch) {
    return refuse(
      400,
      `Invalid Request: Batch must not exceed ${largestBatch} messages`,
      rpcCodes.invalidRequest,
    );
  }
  if (!requests.some(({ method }) => method === "initialize")) return refuseVersion(request);
  if (count === 1) return undefined;
  return refuse(
    400,
    "Invalid Request: initialize must not be part of a batch",
    rpcCodes.invalidRequest,
  );
}

function newSession(
  { params = {} }: JSONRPCRequest,
  answer: JSONRPCResponse,
): Record<string, string> | undefined {
  if (!("result" in answer)) return undefined;
  return { [sessionHeader]: openSession(answer.result.protocolVersion as string, params) };
}
