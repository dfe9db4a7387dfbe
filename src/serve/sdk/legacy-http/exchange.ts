import type {
  JSONRPCMessage,
  JSONRPCRequest,
  JSONRPCResponse,
  RequestId,
  Transport,
} from "@modelcontextprotocol/server";
import { rpcCodes } from "../../../runtime/rpc-error.ts";
import { replayId } from "../../wire/json-rpc.ts";
import { accept, type Accepts } from "../responses.ts";
import { EventStream } from "./event-stream.ts";
import type { AnswerRelay } from "./relay.ts";
import type { StoredSession } from "./stored-session.ts";

export interface ExchangeParts {
  readonly request: Request;
  readonly accepts: Accepts;
  readonly isBatch: boolean;
  readonly session: StoredSession | undefined;
  readonly relay: AnswerRelay;
}

/**
 * The transport for one legacy POST. It answers with plain JSON, unless there is something to
 * say before the result: then it opens a stream.
 */
export class Exchange implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  onerror?: Transport["onerror"];
  /** Headers for the response, from what it answers. */
  headersFor?: (answer: JSONRPCResponse) => Record<string, string> | undefined;

  readonly #parts: ExchangeParts;
  readonly #response = Promise.withResolvers<Response>();
  readonly #finished = Promise.withResolvers<void>();
  readonly #answers: JSONRPCResponse[] = [];
  /** The ids that our questions went out under, by the SDK's own. */
  readonly #questions = new Map<unknown, string>();
  #unanswered: unknown[] = [];
  #replayed: (() => void) | undefined;
  #stream: EventStream | undefined;
  /** Why the client cannot be asked anything. */
  #obstacle: string | undefined;

  constructor(parts: ExchangeParts) {
    this.#parts = parts;
    if (!parts.accepts.stream) this.#obstacle = "The client does not accept text/event-stream.";
  }

  get finished(): Promise<void> {
    return this.#finished.promise;
  }

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  /** Tells the SDK what the client said in an earlier request, and drops the answer. */
  replay(method: string, params: Record<string, unknown>): Promise<void> {
    return new Promise((resolve) => {
      this.#replayed = resolve;
      this.onmessage?.({ jsonrpc: "2.0", id: replayId, method, params });
    });
  }

  serve(requests: readonly JSONRPCRequest[]): Promise<Response> {
    this.#unanswered = requests.map(({ id }) => id);
    for (const message of requests) this.onmessage?.(message, { request: this.#parts.request });
    return this.#response.promise;
  }

  cancel(requestId: RequestId): void {
    this.onmessage?.({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
    // A cancelled request gets no answer, but the SDK first withdraws its open questions.
    setImmediate(() => this.#settle(requestId));
  }

  /** Fails the open questions and any later ones, so that no method starts on their account. */
  stopAsking(reason: string): void {
    this.#obstacle ??= reason;
    for (const id of this.#questions.keys()) this.#fail(id as RequestId, reason);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message)) return this.#answer(message);
    if ("id" in message) return this.#ask(message);
    if (message.method !== "notifications/cancelled") return this.#openStream()?.send(message);
    const requestId = this.#forget(message.params?.requestId);
    if (requestId) this.#stream?.send({ ...message, params: { ...message.params, requestId } });
  }

  #answer(answer: JSONRPCResponse): void {
    const replayed = this.#replayed;
    this.#replayed = undefined;
    if (replayed) return replayed();
    if (this.#stream) this.#stream.send(answer);
    else this.#answers.push(answer);
    this.#settle(answer.id);
  }

  #ask(question: JSONRPCRequest): void {
    const { session, relay } = this.#parts;
    const { id } = question;
    if (this.#obstacle || !session) return this.#fail(id, this.#obstacle ?? "There is no session.");
    const outerId = relay.expect(session, (answer) => {
      this.#forget(id);
      this.onmessage?.({ ...answer, id });
    });
    this.#questions.set(id, outerId);
    this.#openStream()?.send({ ...question, id: outerId });
  }

  #fail(id: RequestId, message: string): void {
    this.#forget(id);
    this.onmessage?.({ jsonrpc: "2.0", id, error: { code: rpcCodes.serverError, message } });
  }

  #forget(id: unknown): string | undefined {
    const outerId = this.#questions.get(id);
    this.#questions.delete(id);
    if (outerId) this.#parts.relay.forget(outerId);
    return outerId;
  }

  #openStream(): EventStream | undefined {
    const { accepts, request } = this.#parts;
    if (this.#stream || !accepts.stream) return this.#stream;
    // In this era, hanging up does not cancel a method that is running.
    const stream = new EventStream(() => this.stopAsking("The client has disconnected."));
    this.#stream = stream;
    for (const answer of this.#answers) stream.send(answer);
    this.#response.resolve(stream.response);
    stream.endOn(request.signal);
    return stream;
  }

  #settle(id: unknown): void {
    const index = this.#unanswered.indexOf(id);
    if (index === -1) return;
    this.#unanswered.splice(index, 1);
    if (this.#unanswered.length > 0) return;
    const [first] = this.#answers;
    const headers = (first && this.headersFor?.(first)) ?? {};
    const stream = this.#parts.accepts.json ? this.#stream : this.#openStream();
    if (stream) {
      for (const [name, value] of Object.entries(headers)) stream.response.headers.set(name, value);
      stream.end();
    } else {
      const body = this.#parts.isBatch ? this.#answers : first;
      this.#response.resolve(first ? Response.json(body, { headers }) : accept());
    }
    this.#finished.resolve();
  }
}
