// What passes between the main thread and a pool's thread.
import type { Caller } from "../../runtime/caller.ts";
import type { Entry } from "../../runtime/entry.ts";
import {
  intendedError,
  messageOf,
  stackOf,
  ToolError,
  type CallError,
} from "../../runtime/errors.ts";
import type { Channel, Responses } from "../../runtime/pipeline/call.ts";
import { isProtocolError, type RpcError } from "../../runtime/rpc-error.ts";
import type { McpSnapshot } from "../context/detached.ts";
import type { Report } from "../context/rations.ts";

export interface ThreadData {
  /** The definition's groups that have a `@worker` method. */
  readonly groups: readonly number[];
  readonly maxDepth: number;
}

/** The arguments go as they were sent, since a decoded value, such as a `URL`, may not clone. */
export interface ThreadCall {
  readonly tool: string;
  readonly channel: Channel;
  readonly caller: Caller;
  readonly arguments: unknown;
  readonly responses: Responses;
  readonly mcp: McpSnapshot | undefined;
}

export interface ThreadEvent extends Report {
  readonly updated?: string;
}

export type ThreadResult =
  { readonly data: unknown } | { readonly reply: object } | { readonly thrown: Thrown };

/** An exception, as far as the pipeline looks at it. */
interface Thrown {
  readonly name: string;
  readonly message: string;
  readonly stack: string;
  readonly intended: CallError | undefined;
  readonly rpc: RpcError | undefined;
}

export function packThrown(thrown: unknown, entry: Entry | undefined): Thrown {
  const message = messageOf(thrown);
  return {
    name: thrown instanceof Error ? thrown.name : "Error",
    message,
    stack: stackOf(thrown),
    intended: intendedError(thrown, entry?.operation.throws),
    rpc: isProtocolError(thrown) ? { code: thrown.code, message, data: thrown.data } : undefined,
  };
}

/** Makes the exception again, of its own class where that is known, for middleware to see. */
export async function unpackThrown(thrown: Thrown, { operation }: Entry): Promise<Error> {
  const { name, message, stack, intended, rpc } = thrown;
  if (intended) {
    const { throws = {} } = operation;
    const error = new ToolError(intended.message, { code: intended.code });
    const listed = Object.hasOwn(throws, intended.code) ? throws[intended.code] : undefined;
    if (listed) Object.setPrototypeOf(error, listed.prototype as object);
    return Object.assign(error, { name, stack });
  }
  if (!rpc) return Object.assign(new Error(message), { name, stack });
  const { ProtocolError } = await import("@modelcontextprotocol/server");
  return new ProtocolError(rpc.code, rpc.message, rpc.data);
}
