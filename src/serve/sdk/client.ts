import type { ClientCapabilities } from "@modelcontextprotocol/server";
import type { Caller } from "../../runtime/caller.ts";
import type { Channel } from "../../runtime/pipeline/call.ts";
import type { Core } from "../core.ts";

/** Whom an SDK server is serving: a connection on stdio, or one request on HTTP. */
export interface Client {
  readonly core: Core;
  readonly channel: Channel;
  readonly caller: Caller;
  /** What it declared in a legacy handshake. */
  readonly capabilities: () => ClientCapabilities | undefined;
  /** Where a legacy client's subscriptions are kept. */
  readonly subscriptions?: Subscriptions | undefined;
  /** Writes a notification straight to the client, where there is such a way. */
  readonly send?: (notification: object) => void;
  /** It is the user's own SDK server that serves it. */
  readonly isMounted?: true;
}

export interface Subscriptions {
  add(uri: string): unknown;
  delete(uri: string): unknown;
}
