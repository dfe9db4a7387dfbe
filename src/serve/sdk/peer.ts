import {
  CLIENT_CAPABILITIES_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  type ClientCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Peer } from "../../runtime/call.ts";
import type { Context } from "../../runtime/context.ts";
import type { Era } from "../wire/plain.ts";
import type { Client } from "./client.ts";
import { showsForms } from "./legacy-questions.ts";
import type { RequestState } from "./request-state.ts";

/** A loop that reports every step must not bury the client: past these, messages are dropped. */
const burst = 1000;
const perSecond = 100;

/** The way back to the client for one request, until it has its answer. */
export class SdkPeer implements Peer, Disposable {
  mcp: ServerContext;
  resumed: NonNullable<Peer["resumed"]>;
  readonly #client: Client;
  readonly #started = performance.now();
  readonly #sent = new Map<string, number>();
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

  readonly progress = (progress: number, total?: number, message?: string): void => {
    const { _meta, notify } = this.mcp.mcpReq;
    const progressToken = _meta?.progressToken;
    // The protocol wants each value above the last.
    const advances = Number.isFinite(progress) && progress > this.#done;
    if (progressToken === undefined || !advances || !this.#isOpen) return;
    if (progress !== total && !this.#allows("progress")) return;
    this.#done = progress;
    const params = {
      progressToken,
      progress,
      ...(Number.isFinite(total) && { total }),
      ...(message !== undefined && { message }),
    };
    const method = "notifications/progress";
    if (this.#client.send) this.#client.send({ jsonrpc: "2.0", method, params });
    else notify({ method, params }).catch(ignoreGoneClient);
  };

  readonly log = (level: keyof Context["log"], data: unknown): void => {
    if (!this.#isOpen || !this.#allows(level)) return;
    this.mcp.mcpReq.log(level, data ?? null).catch(ignoreGoneClient);
  };

  [Symbol.dispose](): void {
    this.#isOpen = false;
  }

  #fromEnvelope(key: string): unknown {
    const envelope: Record<string, unknown> | undefined = this.mcp.mcpReq.envelope;
    return envelope?.[key];
  }

  /** Each kind has its own allowance, so that chatter cannot crowd out an error. */
  #allows(kind: string): boolean {
    const sent = this.#sent.get(kind) ?? 0;
    const allowance = burst + ((performance.now() - this.#started) * perSecond) / 1000;
    if (sent >= allowance) return false;
    this.#sent.set(kind, sent + 1);
    return true;
  }
}

function ignoreGoneClient(): void {}
