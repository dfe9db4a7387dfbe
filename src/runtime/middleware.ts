import type { Caller } from "./caller.ts";
import type { Mode } from "./operations.ts";

export interface MiddlewareCall {
  readonly kind: "tool" | "resource" | "prompt";
  /** Such as `tools/call`. Listing, completing and subscribing pass under the operation's name. */
  readonly method: string;
  readonly name: string;
  readonly mode: Mode;
  /** Checked and decoded. */
  readonly arguments: Readonly<Record<string, unknown>>;
  readonly caller: Caller;
  readonly signal: AbortSignal;
}

/** Wraps each call: `next()` gives what the method returns, or throws what it throws. */
export type Middleware = (call: MiddlewareCall, next: () => Promise<unknown>) => Promise<unknown>;

/** Runs the first middleware outermost. */
export function runMiddleware(
  chain: readonly Middleware[],
  call: MiddlewareCall,
  method: () => unknown,
): Promise<unknown> {
  const step = async (index: number): Promise<unknown> => {
    const middleware = chain[index];
    return middleware ? middleware(call, () => step(index + 1)) : method();
  };
  return step(0);
}
