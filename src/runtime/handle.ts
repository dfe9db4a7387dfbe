import type { JsonObject } from "./codecs/json.ts";
import type { Mode } from "./operations.ts";

export interface ToolInfo {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  readonly mode: Mode;
  readonly scopes: readonly string[];
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  /** Whether a client with the local caller's scopes sees it. */
  readonly available: boolean;
  /** Why it is not available, and what makes it so. */
  readonly reason?: string;
}

export interface Status {
  readonly name: string;
  readonly version: string;
  readonly uptimeSeconds: number;
  readonly modes: readonly Mode[];
  /** The tools that are on. Through `/status` or `server_status`, those that the caller sees. */
  readonly tools: readonly string[];
  readonly calls: number;
  readonly errors: number;
  readonly inFlight: number;
}

/** What a running server lets its own code do. A method reaches it as `context.server`. */
export interface ServerHandle {
  /** Every tool, those that are off too. */
  list(): ToolInfo[];
  status(): Status;
  /** Undoes `disable`, and gives the names that match. It never turns a mode on. */
  enable(pattern: string): string[];
  /** Hides and refuses the tools, resources and prompts whose names match, and gives the names. */
  disable(pattern: string): string[];
  /** Serves another server's operations too, under this one's settings. */
  add(server: ServerHandle): void;
  remove(server: ServerHandle): void;
  /** Tells subscribers that a resource has changed. */
  resourceUpdated(uri: string): void;
}
