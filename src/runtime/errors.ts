import type { Traits } from "./operations.ts";

/** What a caller learns of a failure. */
export interface CallError {
  readonly code: string;
  readonly message: string;
  /** Under `confirm: "token"`, what the message of a `confirmation_required` offers. */
  readonly confirmation?: Confirmation;
}

interface Confirmation {
  readonly question: string;
  readonly ticket: string;
}

// A registered symbol, so that a library with its own copy of mcpgen can throw one too.
const toolErrorBrand = Symbol.for("mcpgen.ToolError");

/** An error whose message is meant for the model. Any other exception is masked. */
export class ToolError extends Error {
  override name = "ToolError";
  readonly code: string;

  constructor(message: string, options: { readonly code?: string; readonly cause?: unknown } = {}) {
    super(message, options);
    this.code = options.code ?? "tool_execution_failed";
  }

  static {
    Object.defineProperty(this.prototype, toolErrorBrand, { value: true });
  }
}

/** Refuses a call for now, with the ticket that lets it run once the person has agreed. */
export class TicketOffer extends ToolError {
  readonly confirmation: Confirmation;

  constructor(message: string, confirmation: Confirmation) {
    super(message, { code: "confirmation_required" });
    this.confirmation = confirmation;
  }
}

/** A server cannot start. Its message is complete, so it is printed with no stack. */
export class StartupError extends Error {
  override name = "StartupError";
}

/** The error as the model may see it, if its author meant it to be seen. */
export function intendedError(thrown: unknown, throws: Traits["throws"]): CallError | undefined {
  if (typeof thrown !== "object" || thrown === null) return undefined;
  const message = messageOf(thrown);
  // Climbing from the instance lets a listed subclass win over its listed base.
  const listed = Object.entries(throws ?? {});
  for (let link: unknown = thrown; link; link = Object.getPrototypeOf(link)) {
    const match = listed.find(([, errorClass]) => errorClass.prototype === link);
    if (match) return { code: match[0], message };
  }
  return toolErrorBrand in thrown
    ? { code: String(Reflect.get(thrown, "code")), message }
    : undefined;
}

export function messageOf(thrown: unknown): string {
  const hasMessage = typeof thrown === "object" && thrown !== null && "message" in thrown;
  if (hasMessage) return describe(thrown.message);
  return typeof thrown === "string" ? thrown : "The thrown value is not an Error.";
}

/** JavaScript lets anything be thrown, and anything be a message. */
function describe(value: unknown): string {
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value as string);
  } catch {
    return "A value that cannot be shown.";
  }
}

/** The stack of an error and of its causes. Other fields stay out: they often hold credentials. */
export function stackOf(thrown: unknown, depth = 0): string {
  if (!(thrown instanceof Error)) return describe(thrown);
  const { cause, error, suppressed, errors } = thrown as Partial<SuppressedError & AggregateError>;
  const causes = [cause, error, suppressed, ...(Array.isArray(errors) ? errors.slice(0, 5) : [])];
  const inner = depth < 4 ? causes.filter((each) => each !== undefined) : [];
  return [
    describe(thrown.stack ?? thrown.message),
    ...inner.map((each) => stackOf(each, depth + 1)),
  ].join("\nCaused by: ");
}
