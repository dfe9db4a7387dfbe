// The SDK's side of a stdio connection, which joins in when the fast path first needs it.
import {
  parseJSONRPCMessage,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio, type StdioServerHandle } from "@modelcontextprotocol/server/stdio";
import { isRecord } from "../../runtime/codecs/json.ts";
import { rpcCodes } from "../../runtime/rpc-error.ts";
import type { Change, Core } from "../core.ts";
import { replayId } from "../wire/json-rpc.ts";
import { readPlain, type Era } from "../wire/plain.ts";
import { narrowListen, noticeOf } from "./changes.ts";
import { logSdkError } from "./errors.ts";
import { SdkServer } from "./server.ts";

const invalidRequest = {
  code: rpcCodes.invalidRequest,
  message: "Invalid Request: not a JSON-RPC 2.0 message.",
};

export function bridgeStdio(core: Core, send: (message: object) => void): StdioBridge {
  return new StdioBridge(core, send);
}

export class StdioBridge {
  readonly #core: Core;
  readonly #send: (message: object) => void;
  readonly #transport: Transport;
  readonly #handle: StdioServerHandle;
  readonly #subscriptions = new Set<string>();
  readonly #unanswered = new Set<unknown>();
  #allAnswered: PromiseWithResolvers<void> | undefined;
  #serving: { readonly sdk: SdkServer; readonly era: Era } | undefined;

  constructor(core: Core, send: (message: object) => void) {
    this.#core = core;
    this.#send = send;
    const transport: Transport = {
      start: async () => {},
      close: async () => transport.onclose?.(),
      send: async (message) => this.#fromSdk(message),
    };
    this.#transport = transport;
    this.#handle = serveStdio(({ era }) => this.#serve(era), {
      transport,
      onerror: (error) => logSdkError(core, error),
    });
  }

  /** Shows the SDK the request that fixed the era, which has been answered already. */
  replay(opening: unknown): void {
    const { method, params } = opening as JSONRPCRequest;
    const request = { jsonrpc: "2.0", id: replayId, ...(params && { params }) } as const;
    const isHandshake = method === "initialize";
    // Any other request fixes the era just as well under a method that runs nothing.
    this.#toSdk({ ...request, method: isHandshake ? method : replayId });
    if (isHandshake) this.#toSdk({ jsonrpc: "2.0", method: "notifications/initialized" });
  }

  receive(json: unknown): void {
    const message = readPlain(json) ? (json as JSONRPCMessage) : this.#parse(json);
    if (!message) return;
    if (!("method" in message)) return this.#toSdk(message);
    if (message.method === "subscriptions/listen") {
      return this.#toSdk(narrowListen(this.#core, this.#core.localCaller, message));
    }
    if ("id" in message) {
      this.#unanswered.add(message.id);
    } else if (message.method === "notifications/cancelled") {
      this.#settle(message.params?.requestId);
    }
    this.#toSdk(message);
  }

  notify(change: Change): void {
    if (!this.#serving) return;
    const { sdk, era } = this.#serving;
    const report = (error: Error): void => logSdkError(this.#core, error);
    if ("list" in change) {
      sdk.offer();
      sdk.offerTasks().catch(report);
    }
    const notice = noticeOf(change);
    // In the modern era the SDK passes it to each subscription that asked for it.
    if (era === "modern") sdk.server.notification(notice).catch(report);
    else if ("list" in change || this.#subscriptions.has(change.uri)) this.#send(notice);
  }

  async answered(): Promise<void> {
    if (this.#unanswered.size > 0) await (this.#allAnswered ??= Promise.withResolvers()).promise;
  }

  async close(): Promise<void> {
    // Calls that were stopped a moment ago have answers on their way through the SDK.
    await new Promise((resolve) => setImmediate(resolve));
    await this.#handle.close();
  }

  async #serve(era: Era): Promise<SdkServer["product"]> {
    const core = this.#core;
    const subscriptions = this.#subscriptions;
    const client = {
      core,
      channel: "stdio",
      caller: core.localCaller,
      subscriptions,
      send: this.#send,
    } as const;
    const sdk = new SdkServer(client, era);
    this.#serving = { sdk, era };
    await sdk.offerTasks();
    return sdk.product;
  }

  #parse(json: unknown): JSONRPCMessage | undefined {
    try {
      return parseJSONRPCMessage(json);
    } catch {
      const { id, method, error } = isRecord(json) ? json : {};
      const isId = method !== undefined && (typeof id === "string" || typeof id === "number");
      // An error about an error could go back and forth for ever.
      if (method !== undefined || error === undefined) {
        this.#send({ jsonrpc: "2.0", id: isId ? id : null, error: invalidRequest });
      }
      return undefined;
    }
  }

  #toSdk(message: JSONRPCMessage): void {
    this.#transport.onmessage?.(message);
  }

  #fromSdk(message: JSONRPCMessage): void {
    if ("method" in message) return this.#send(message);
    if (message.id === replayId) return;
    this.#send(message);
    this.#settle(message.id);
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id);
    if (this.#unanswered.size > 0) return;
    this.#allAnswered?.resolve();
    this.#allAnswered = undefined;
  }
}
