import { parseDuration, parseRate, type Rate } from "./codecs/units.ts";
import type { Middleware } from "./middleware.ts";
import type { Mode, Operation, Operations, Prompt, Resource, Tool } from "./operations.ts";

export interface OperationsByKind {
  readonly tool: Tool;
  readonly resource: Resource;
  readonly prompt: Prompt;
}

export type Kind = keyof OperationsByKind;

/** Where operations come from: one generated server, or mcpgen itself. */
export interface Source {
  /** The path of the generated `server.ts`. Absent for the built-in tools. */
  readonly origin?: string;
  /** One for each of the definition's `operations`. */
  readonly groups: readonly Operations[];
  /** Its own middleware, which still runs when it is added to another server. */
  readonly middleware: readonly Middleware[];
  /** Whether a group needs an instance from `services`, which no other thread can have. */
  readonly needsGiven?: (group: number) => boolean;
}

/** An operation under its name, with its tags read. */
export interface Entry<Row extends Operation = Operation> {
  readonly kind: Kind;
  readonly name: string;
  readonly mode: Mode;
  readonly operation: Row;
  readonly scopes: readonly string[];
  readonly timeoutMs: number | undefined;
  readonly rate: Rate | undefined;
  /** It has `@confirm` or an `Elicit` parameter. */
  readonly asksFirst: boolean;
  /** The protocol method, where this stands for a completion, listing or subscription of it. */
  readonly facet?: string;
  readonly source: Source;
  /** Its index in `source.groups`. */
  readonly group: number;
}

const noScopes: readonly string[] = [];

export function entriesOf<K extends Kind>(source: Source, kind: K): Entry<OperationsByKind[K]>[] {
  return source.groups.flatMap((operations, group) => {
    const rows = (operations[`${kind}s`] ?? {}) as Record<string, OperationsByKind[K]>;
    return Object.entries(rows).map(([name, operation]) => ({
      kind,
      name,
      mode: kind === "tool" ? (operation as Tool).mode : "read",
      operation,
      scopes: operation.scopes ?? noScopes,
      timeoutMs: operation.timeout === undefined ? undefined : parseDuration(operation.timeout),
      rate: operation.rateLimit === undefined ? undefined : parseRate(operation.rateLimit),
      asksFirst: operation.confirm !== undefined || operation.forms !== undefined,
      source,
      group,
    }));
  });
}

export function isTool(entry: Entry): entry is Entry<Tool> {
  return entry.kind === "tool";
}

const methods = { tool: "tools/call", resource: "resources/read", prompt: "prompts/get" };

/** The protocol's name for what a call of it does. */
export function methodOf({ kind, facet }: Entry): string {
  return facet ?? methods[kind];
}

/** Whether a call of it may send the client anything but its result. */
export function talksBack({ asksFirst, operation }: Entry): boolean {
  return asksFirst || (operation.usesContext ?? operation.mayAsk ?? false);
}
