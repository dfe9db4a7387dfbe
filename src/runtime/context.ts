import type { ServerContext } from "@modelcontextprotocol/server";
import type { Caller } from "./caller.ts";
import type { ServerHandle } from "./handle.ts";

/** Sends log messages to the client, at or above the level that it asked for. */
export type ClientLog = Readonly<
  Record<"debug" | "info" | "warning" | "error", (data: unknown) => void>
>;

/** Take a parameter of this type to talk to the client during a call. */
export interface Context {
  /** Aborted on a timeout or a cancellation. */
  readonly signal: AbortSignal;
  readonly caller: Caller;
  readonly progress: (done: number, total?: number, message?: string) => void;
  readonly log: ClientLog;
  readonly server: ServerHandle;
  /** The SDK's own request context. Reading it throws under `execute()`, where there is none. */
  readonly mcp: ServerContext;
}
