import type { Caller } from "../caller.ts";
import type { Json } from "../codecs/json.ts";
import type { Context } from "../context.ts";
import type { Entry } from "../entry.ts";
import { ToolError } from "../errors.ts";
import type { Invocation } from "../operations.ts";
import { adopt } from "../wiring/disposal.ts";
import type { Reply } from "./outcome.ts";

/** Who is on the other end. It decides how much of an error they see, and which limits apply. */
export type Channel = "stdio" | "http" | "execute";

/** The way back to a client, which only the SDK bridge and a task can offer. */
export interface Peer {
  readonly progress?: Context["progress"];
  readonly log?: (level: keyof Context["log"], data: unknown) => void;
  readonly mcp?: Context["mcp"];
  /** Whether the client can show a form. */
  readonly canAsk?: boolean;
  /** What the client sent back after an earlier round's question. */
  readonly resumed?: {
    readonly ticket: string | undefined;
    readonly responses: Readonly<Record<string, unknown>>;
  };
}

/** The accepted answers to an operation's forms, as they were sent, by parameter name. */
export type Responses = Readonly<Record<string, Json>>;

export interface CallRequest {
  readonly channel: Channel;
  readonly caller: Caller;
  readonly arguments: unknown;
  /** Cancels the call. */
  readonly signal?: AbortSignal | undefined;
  /** For traces: the JSON-RPC id, and the request's `_meta`. */
  readonly id?: string | number | undefined;
  readonly meta?: Readonly<Record<string, unknown>> | undefined;
  /**
   * The arguments are freshly parsed JSON that nothing else will read, so they need no copy. Of a
   * structured result only `json` will be read.
   */
  readonly onlyJson?: boolean | undefined;
  readonly peer?: Peer | undefined;
  /** Takes over once the call is admitted, in place of running it now. This makes a task. */
  readonly defer?: ((call: Call) => Promise<Reply>) | undefined;
  /** Runs a deferred call, which has already been charged and confirmed. */
  readonly admitted?: { readonly responses: Responses } | undefined;
}

const nothing: Readonly<Record<string, never>> = Object.freeze({});

/** One call on its way through the pipeline. Most calls need little, so its parts are lazy. */
export class Call implements Invocation {
  readonly entry: Entry;
  readonly request: CallRequest;
  readonly caller: Caller;
  /** The arguments as JSON. */
  sent: unknown;
  /** The arguments, decoded. */
  args: unknown;
  responses: Responses;
  answers: Readonly<Record<string, unknown>> = nothing;
  /** Whether it counts towards `maxInFlight`. */
  hasSlot = false;
  /** Whether the method has been entered. */
  begun = false;
  /** Why the call was stopped, if it was. */
  stopped: ToolError | undefined;
  onStop: ((reason: ToolError) => void) | undefined;
  /** The timeout. */
  timer: ReturnType<typeof setTimeout> | undefined;
  /** Set by whoever waits for the method itself, and not just for the answer. */
  settled: PromiseWithResolvers<void> | undefined;
  /** What per-call providers made. */
  disposables: AsyncDisposableStack | undefined;

  readonly #makeContext: (call: Call) => Context;
  #context: Context | undefined;
  #controller: AbortController | undefined;
  #provided: Map<unknown, Promise<unknown>> | undefined;

  constructor(entry: Entry, request: CallRequest, makeContext: (call: Call) => Context) {
    this.entry = entry;
    this.request = request;
    this.caller = request.caller;
    this.sent = request.arguments;
    this.responses = request.admitted?.responses ?? nothing;
    this.#makeContext = makeContext;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.stopped) this.#controller.abort(this.stopped);
    return this.#controller.signal;
  }

  get context(): Context {
    return (this.#context ??= this.#makeContext(this));
  }

  use<Value>(provider: (call: Invocation) => Value): Promise<Awaited<Value>> {
    const provide = async (): Promise<unknown> => {
      const value = await provider(this);
      adopt((this.disposables ??= new AsyncDisposableStack()), value);
      // The method comes next, and must not start for a caller who has gone.
      if (this.stopped) throw this.stopped;
      return value;
    };
    this.#provided ??= new Map();
    return this.#provided.getOrInsertComputed(provider, provide) as Promise<Awaited<Value>>;
  }

  cancel(): void {
    this.stop("cancelled", "The call was cancelled.");
  }

  /** Answers the call now and aborts its signal. The method itself cannot be stopped. */
  stop(code: string, message: string): void {
    if (this.stopped) return;
    const mayChange = this.begun && this.entry.mode !== "read";
    const warning = mayChange ? " The change may still happen: check before you try again." : "";
    this.stopped = new ToolError(message + warning, { code });
    this.onStop?.(this.stopped);
    this.#controller?.abort(this.stopped);
  }
}
