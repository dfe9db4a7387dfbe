// The rows of the dispatch table. Generated code builds them; the pipeline runs them.
import type { Caller } from "./caller.ts";
import type { Decoder } from "./codecs/codec.ts";
import type { JsonObject } from "./codecs/json.ts";
import type { ResourceEntry } from "./content.ts";
import type { Context } from "./context.ts";
import type { Returns } from "./returns.ts";

export type Mode = "read" | "write" | "execute";

export type Awaitable<T> = T | PromiseLike<T>;

/** The source of every injected parameter of one call. */
export interface Invocation<Answers = Readonly<Record<string, unknown>>> {
  readonly caller: Caller;
  readonly signal: AbortSignal;
  readonly context: Context;
  /** The person's answers to the operation's `forms`. */
  readonly answers: Answers;
  /** Runs a per-call provider at most once for this call, and disposes its value afterwards. */
  use<Value>(provider: (call: Invocation) => Value): Promise<Awaited<Value>>;
}

/** A `@provide` function that needs the caller, with its other parameters filled in. */
export type PerCall<Provider extends (...parameters: never[]) => unknown> = (
  call: Invocation,
) => Awaitable<Awaited<ReturnType<Provider>>>;

/** An `Elicit<T>` parameter. */
export interface Form<Answer = unknown> {
  readonly question: string;
  /** The protocol's `requestedSchema`. */
  readonly schema: JsonObject;
  readonly input: Decoder<Answer>;
}

type Forms<Answers> = { readonly [Name in keyof Answers]: Form<Answers[Name]> };

/** What the SDK's `inputRequired()` returns. */
interface InputRequired {
  readonly resultType: "input_required";
}

/** Fixed suggestions for an argument, or a call of its `@complete` method. */
export type Completion =
  | readonly string[]
  | ((
      typed: string,
      others: Readonly<Record<string, string>>,
      call: Invocation,
    ) => Awaitable<readonly string[]>);

/** What tools, resources and prompts have in common, apart from their typed parts. */
export interface Traits {
  readonly title?: string;
  readonly description?: string;
  readonly scopes?: readonly string[];
  /** As written, such as `30s`. */
  readonly timeout?: string;
  /** As written, such as `10/min`. */
  readonly rateLimit?: string;
  /** The `@throws` classes, by error code. */
  readonly throws?: Readonly<Record<string, { readonly prototype: unknown }>>;
  /** The `@confirm` question, with `{argument}` still to fill in. */
  readonly confirm?: string;
  /** For that question: what the method's own initializers give arguments that are left out. */
  readonly defaults?: JsonObject;
  /** A method that this row calls takes `Context`. */
  readonly usesContext?: true;
  /** The method's return type includes `InputRequiredResult`. */
  readonly mayAsk?: true;
}

interface Typed<Args, Wire, Value, Data, Answers, Extra> {
  readonly input: Decoder<Args, Wire>;
  /** By parameter name. */
  readonly forms?: Forms<Answers>;
  readonly call: (
    args: Args,
    call: Invocation<Partial<Answers>>,
  ) => Awaitable<NoInfer<Value> | Extra>;
  readonly output: Returns<Value, Data>;
}

/** A row with its value types forgotten, once `tsc` has checked that they fit together. */
interface Erased<Wire = unknown, Data = unknown> {
  readonly input: Decoder<unknown, Wire>;
  readonly forms?: Readonly<Record<string, Form>>;
  readonly call: (args: unknown, call: Invocation) => unknown;
  readonly output: Returns<never, Data>;
}

interface ToolTraits extends Traits {
  readonly mode: Mode;
  readonly idempotent?: true;
  readonly nonDestructive?: true;
  readonly closedWorld?: true;
  readonly task?: "optional" | "required";
  readonly worker?: true;
  /** `inputSchema` has an `x-mcp-header`. */
  readonly usesHeaders?: true;
  readonly inputSchema: JsonObject;
  /** For `returns.object`, and for `returns.value` with its `{ result }` wrapper. */
  readonly outputSchema?: JsonObject;
}

interface ResourceTraits extends Traits {
  /** A URI, or an RFC 6570 template with `{name}` and `{+name}` variables, and `{?a,b}` last. */
  readonly uri: string;
  readonly mimeType?: string;
  /** Calls the `@list` method, which gives URIs or entries. */
  readonly list?: (call: Invocation) => Awaitable<readonly (string | ResourceEntry)[]>;
  readonly complete?: Readonly<Record<string, Completion>>;
}

interface PromptTraits extends Traits {
  readonly arguments: readonly {
    readonly name: string;
    readonly description?: string;
    readonly required: boolean;
  }[];
  readonly complete?: Readonly<Record<string, Completion>>;
}

export interface Tool<Wire = unknown, Data = unknown> extends ToolTraits, Erased<Wire, Data> {}
export interface Resource extends ResourceTraits, Erased {}
export interface Prompt extends PromptTraits, Erased {}
export type Operation = Tool | Resource | Prompt;

/** What one generated service file gives, by wire name. */
export interface Operations {
  readonly tools?: Readonly<Record<string, Tool>>;
  readonly resources?: Readonly<Record<string, Resource>>;
  readonly prompts?: Readonly<Record<string, Prompt>>;
}

export function tool<Args, Wire, Value, Data, Answers = unknown>(
  row: ToolTraits & Typed<Args, Wire, Value, Data, Answers, InputRequired>,
): Tool<Wire, Data> {
  return row as unknown as Tool<Wire, Data>;
}

/** `undefined` from the method means that there is no such resource. */
export function resource<Args, Wire, Value, Data, Answers = unknown>(
  row: ResourceTraits & Typed<Args, Wire, Value, Data, Answers, InputRequired | undefined>,
): Resource {
  return row as unknown as Resource;
}

export function prompt<Args, Wire, Value, Data, Answers = unknown>(
  row: PromptTraits & Typed<Args, Wire, Value, Data, Answers, InputRequired>,
): Prompt {
  return row as unknown as Prompt;
}
