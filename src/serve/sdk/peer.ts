import {
  CLIENT_CAPABILITIES_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  type ClientCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Context } from "../../runtime/context.ts";
import type { Peer } from "../../runtime/pipeline/call.ts";
import { rationed, rations, type Report, type Reporter } from "../context/rations.ts";
import type { Era } from "../wire/plain.ts";
import type { Client } from "./client.ts";
import { showsForms } from "./legacy-questions.ts";
import type { RequestState } from "./request-state.ts";

/** The way back to the client for one request, until it has its answer. */
export class SdkPeer implements Peer, Disposable {
  mcp: ServerContext;
  resumed: NonNullable<Peer["resumed"]>;
  readonly #client: Client;
  #reporter: Reporter | undefined;
  #done = -Infinity;
  #isOpen = true;

  constructor(client: Client, mcp: ServerContext) {
    this.#client = client;
    this.mcp = mcp;
    this.resumed = { ticket: undefined, responses: mcp.mcpReq.inputResponses ?? {} };
  }

  get era(): Era {
    return this.#fromEnvelope(PROTOCOL_VERSION_META_KEY) === undefined ? "legacy" : "modern";
  }

  get capabilities(): ClientCapabilities {
    const declared = this.era === "modern" && this.#fromEnvelope(CLIENT_CAPABILITIES_META_KEY);
    return (declared || this.#client.capabilities()) ?? {};
  }

  get canAsk(): boolean {
    return showsForms(this.capabilities);
  }

  /** Starts a later round. A method reads back what it gave, and never anything unverified. */
  resume({ ticket, own }: RequestState, inputResponses: Record<string, unknown> | undefined): void {
    const requestState = <Own>(): Own | undefined => own as Own | undefined;
    const mcpReq = { ...this.mcp.mcpReq, requestState, ...(inputResponses && { inputResponses }) };
    this.mcp = { ...this.mcp, mcpReq };
    this.resumed = { ticket, responses: inputResponses ?? {} };
  }

  progress(done: number, total?: number, message?: string): void {
    // The protocol wants each value above the last.
    const advances = Number.isFinite(done) && done > this.#done;
    if (!advances || this.mcp.mcpReq._meta?.progressToken === undefined) return;
    this.#rationed?.progress(done, total, message);
  }

  log(level: keyof Context["log"], data: unknown): void {
    this.#rationed?.log(level, data);
  }

  [Symbol.dispose](): void {
    this.#isOpen = false;
  }

  #fromEnvelope(key: string): unknown {
    const envelope: Record<string, unknown> | undefined = this.mcp.mcpReq.envelope;
    return envelope?.[key];
  }

  get #rationed(): Reporter | undefined {
    if (!this.#isOpen) return undefined;
    return (this.#reporter ??= rationed(rations.ample, (report) => this.#send(report)));
  }

  #send({ progress, log }: Report): void {
    const { mcpReq } = this.mcp;
    if (log) mcpReq.log(log[0], log[1] ?? null).catch(ignoreGoneClient);
    if (!progress) return;
    const { done, total, message } = progress;
    this.#done = done;
    const method = "notifications/progress";
    const params = {
      progressToken: mcpReq._meta?.progressToken,
      progress: done,
      ...(Number.isFinite(total) && { total }),
      ...(message !== undefined && { message }),
    };
    if (this.#client.send) this.#client.send({ jsonrpc: "2.0", method, params });
    else mcpReq.notify({ method, params }).catch(ignoreGoneClient);
  }
}

function ignoreGoneClient(): void {}
