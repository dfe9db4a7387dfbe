import { setTimeout as sleep } from "node:timers/promises";
import { type ServerOptions, ToolError } from "mcpgen";

export class Trouble {
  /** @tool read */
  refuse(n: number): void {
    throw new ToolError(`Call ${n} is refused.`, { code: "refused" });
  }

  /** @tool read */
  crash(n: number): void {
    throw new Error(`Call ${n} crashed.`);
  }

  /**
   * @tool read
   * @timeout 10ms
   */
  async overrun(signal: AbortSignal): Promise<void> {
    await sleep(60_000, undefined, { signal });
  }

  /**
   * The timeout ends a call whose cancellation overtook it on another connection.
   * @tool read
   * @timeout 500ms
   */
  async linger(signal: AbortSignal): Promise<void> {
    await sleep(60_000, undefined, { signal });
  }
}

/**
 * Lets the bench be as many callers as it likes.
 * @provide
 */
export function options(): ServerOptions {
  return {
    auth: (request) => ({ id: request.headers.get("x-caller") ?? "one", scopes: [], claims: {} }),
  };
}
