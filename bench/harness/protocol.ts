import type { EventEmitter } from "node:events";

/** `legacy` starts with `initialize`. `modern` is stateless, and says who it is in each request. */
export type Era = "legacy" | "modern";

export const versions = { legacy: "2025-11-25", modern: "2026-07-28" } as const;

export type Params = Readonly<Record<string, unknown>>;

export interface Message {
  readonly jsonrpc: "2.0";
  readonly id?: number;
  readonly method: string;
  readonly params: Params;
}

export interface Reply {
  readonly id: number;
  readonly result?: {
    readonly content?: readonly { readonly text?: string }[];
    readonly structuredContent?: unknown;
    readonly isError?: boolean;
    readonly tools?: readonly { readonly name: string }[];
    readonly [key: string]: unknown;
  };
  readonly error?: { readonly code: number; readonly message: string };
}

export interface Transport {
  /** Emits each notification from the server, under its method's name. */
  readonly notifications: EventEmitter;
  /** Resolves to the reply, or to `undefined` for a notification or a cancelled request. */
  send(message: Message, signal?: AbortSignal): Promise<Reply | undefined>;
}

export function cancellation(requestId: number | undefined): Message {
  return { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } };
}
