// What was read of a server's sources.
import type { ServerConfig } from "./compilation.ts";
import type { ManifestOperation } from "./manifest.ts";
import { visibleProperties } from "./shape-queries.ts";
import type { ObjectShape, Shape } from "./shape.ts";
import type { Span } from "./span.ts";
import type { Tag } from "./tags.ts";
import { type Ambient, ambientsOf, type Export, inBuildOrder, type Maker } from "./wiring.ts";

export type OperationKind = "tool" | "resource" | "prompt";

/** What is passed for one parameter of a method. */
export type Supply =
  | { readonly kind: "argument" | "answer"; readonly name: string }
  | { readonly kind: "provided"; readonly maker: Maker }
  | { readonly kind: Ambient | "arguments" | "typed" | "others" };

/** A call of the user's code. */
export interface Call {
  readonly callee: Export | { readonly instance: Maker; readonly method: string };
  readonly supplies: readonly Supply[];
}

export interface Form {
  readonly name: string;
  readonly question: string;
  readonly shape: ObjectShape;
}

export interface Result {
  readonly kind: ManifestOperation["returns"];
  /** For the kinds that are projected: `object` and `value`. */
  readonly shape?: Shape;
  /** The method may return `inputRequired(…)`. */
  readonly mayAsk: boolean;
  /** A resource's method gives `null` for not found. */
  readonly nullable: boolean;
}

export interface Operation {
  readonly kind: OperationKind;
  readonly name: string;
  /** The file that exports its class or function. */
  readonly file: string;
  /** As in `Tickets.search`. */
  readonly label: string;
  readonly span: Span;
  readonly description: string | undefined;
  /** Its classes' tags, then its own, so that the last of a name is the one that holds. */
  readonly tags: readonly Tag[];
  readonly throws: readonly Export[];
  readonly input: ObjectShape;
  readonly forms: readonly Form[];
  readonly call: Call;
  readonly result: Result;
  readonly list: Call | undefined;
  /** The `@complete` method of each argument that has one. */
  readonly completers: ReadonlyMap<string, Call>;
}

/** How the project will compile and run a server's generated files. */
export interface Target {
  readonly format: "module" | "commonjs";
  /** Imports end in `.ts`. */
  readonly importsSource: boolean;
  /** `import.meta.filename` has a type. */
  readonly hasNodeTypes: boolean;
  /** Under `isolatedDeclarations`, each export needs a written type. */
  readonly needsTypes: boolean;
  readonly obstacles: readonly string[];
  readonly compiledMain?: string;
}

export interface Server {
  readonly config: ServerConfig;
  readonly operations: readonly Operation[];
  /** Every `@provide` function in its files, needed or not. */
  readonly providers: readonly Maker[];
  /** The providers of `ServerOptions`, of which there may be one. */
  readonly options: readonly Maker[];
}

function callsOf({ call, list, completers }: Operation): Call[] {
  return [call, ...(list ? [list] : []), ...completers.values()];
}

/** The instances and per-call providers that operations use directly, each once. */
export function makersOf(operations: readonly Operation[]): Maker[] {
  const makers = operations
    .flatMap(callsOf)
    .flatMap(({ callee, supplies }) => [
      ...("instance" in callee ? [callee.instance] : []),
      ...supplies.flatMap((supply) => (supply.kind === "provided" ? [supply.maker] : [])),
    ]);
  return [...new Set(makers)];
}

/** The makers from which all of a server's construction starts. */
export function rootsOf({ options, operations }: Server): Maker[] {
  return [...options, ...makersOf(operations)];
}

export function usesContext(operation: Operation): boolean {
  return callsOf(operation)
    .flatMap((call) => call.supplies)
    .some((supply) =>
      supply.kind === "provided"
        ? ambientsOf(supply.maker).has("context")
        : supply.kind === "context",
    );
}

/** All that a server's generated files may import from the project. */
export function importsOf(server: Server): Export[] {
  const callees = server.operations.flatMap(callsOf).map(({ callee }) => callee);
  return [
    ...inBuildOrder(rootsOf(server)).map(({ source }) => source),
    ...callees.filter((callee) => "file" in callee),
    ...server.operations.flatMap((operation) => operation.throws),
  ];
}

export function argumentNames({ input }: Operation): string[] {
  return visibleProperties(input).map(({ name }) => name);
}
