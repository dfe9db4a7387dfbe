import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Peer } from "../../runtime/call.ts";
import type { Context } from "../../runtime/context.ts";
import type { Client } from "./client.ts";

/** A loop that reports every step must not bury the client: past these, messages are dropped. */
const burst = 1000;
const perSecond = 100;

/** The way back to the client for one request, until it has its answer. */
export class SdkPeer implements Peer {
  readonly mcp: ServerContext;
  readonly resumed: NonNullable<Peer["resumed"]>;
  readonly #client: Client;
  readonly #started = performance.now();
  readonly #sent = new Map<string, number>();
  #done = -Infinity;
  #isOpen = true;

  constructor(client: Client, mcp: ServerContext, ticket?: string) {
    this.#client = client;
    this.mcp = mcp;
    this.resumed = { ticket, responses: mcp.mcpReq.inputResponses ?? {} };
  }

  get canAsk(): boolean {
    const envelope: Record<string, unknown> | undefined = this.mcp.mcpReq.envelope;
    const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
    const { elicitation } = declared ?? this.#client.capabilities() ?? {};
    // With no mode named, the capability means forms.
    return elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);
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

  close(): void {
    this.#isOpen = false;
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
