// The last step: what the caller learns of a failure, and what the log and the counts keep.
import { type CallError, intendedError, messageOf, stackOf, TicketOffer } from "../errors.ts";
import type { Log } from "../log.ts";
import { isProtocolError } from "../rpc-error.ts";
import type { Secrets } from "../secrets.ts";
import type { Call, CallRequest } from "./call.ts";
import type { Failure, Outcome } from "./outcome.ts";

/** An error may quote a whole response body, and no limit on results covers it. */
const longestMessage = 16_384;

export class Recorder {
  calls = 0;
  errors = 0;
  readonly #log: Log;
  readonly #secrets: Secrets;

  constructor(log: Log, secrets: Secrets) {
    this.#log = log;
    this.#secrets = secrets;
  }

  /** Turns an exception into what this caller may see of it. */
  failure({ entry, request, stopped }: Call, thrown: unknown, verdict = "failed"): Failure {
    if (thrown instanceof TicketOffer) {
      const { error } = this.#redacted(thrown.code, thrown.message);
      const question = this.#secrets.redact(thrown.confirmation.question);
      const confirmation = { ...thrown.confirmation, question };
      return { status: "error", error: { ...error, confirmation } };
    }
    const intended = intendedError(thrown, entry.operation.throws);
    if (intended) return this.#redacted(intended.code, intended.message);
    if (isProtocolError(thrown)) {
      const failure = this.#redacted("tool_execution_failed", messageOf(thrown));
      const data = this.#secrets.redactJson(thrown.data);
      const rpc = { code: thrown.code, message: failure.error.message };
      return { ...failure, rpc: data === undefined ? rpc : { ...rpc, data } };
    }
    // Node's own APIs wrap an abort's reason in an error of theirs.
    if (stopped && thrown instanceof Error && thrown.cause === stopped) {
      return this.#redacted(stopped.code, stopped.message);
    }
    const errorId = crypto.randomUUID().slice(0, 8);
    this.#log.write("error", "exception", { name: entry.name, errorId, error: stackOf(thrown) });
    // Whoever is not on HTTP owns the process, and could read the log anyway.
    const reason =
      request.channel === "http" ? "" : `: ${this.#secrets.redactException(messageOf(thrown))}`;
    return this.#redacted(
      "tool_execution_failed",
      `${entry.name} ${verdict}${reason} (error id ${errorId} in the server's log)`,
    );
  }

  refusal({ code, message }: CallError): Failure {
    return this.#redacted(code, message);
  }

  finished({ entry, caller, request }: Call, outcome: Outcome, started: number): void {
    // A question or a task is not the end of a call: the round that runs the method is.
    if (outcome.status === "reply") return;
    const error = outcome.status === "error" ? outcome.error : undefined;
    this.calls++;
    if (error) this.errors++;
    const level = error || entry.mode !== "read" ? "info" : "debug";
    if (!this.#log.enabled[level]) return;
    const trace = this.#log.enabled.trace;
    this.#log.write(level, "call", {
      [entry.kind]: entry.name,
      mode: entry.mode,
      caller: caller.id,
      outcome: error?.code ?? "ok",
      ms: Math.round((performance.now() - started) * 10) / 10,
      // Other messages may quote the arguments.
      reason: trace || error?.code === "invalid_result" ? error?.message : undefined,
      arguments: trace ? request.arguments : undefined,
      result: trace && outcome.status === "ok" ? outcome.data : undefined,
    });
  }

  /** A change that outlived its timeout or cancellation still belongs in the record. */
  finishedLate({ entry, caller, begun }: Call, outcome: Outcome): void {
    if (!begun || entry.mode === "read" || outcome.status !== "ok") return;
    this.#log.write("warn", "call finished after it was given up", {
      tool: entry.name,
      caller: caller.id,
    });
  }

  notFound(name: string, { caller }: CallRequest): void {
    this.calls++;
    this.errors++;
    const tool = name.slice(0, 100);
    this.#log.write("info", "call", { tool, caller: caller.id, outcome: "tool_not_found" });
  }

  #redacted(code: string, message: string): Failure {
    const whole = this.#secrets.redact(message);
    const shown =
      whole.length > longestMessage ? `${whole.slice(0, longestMessage).toWellFormed()}…` : whole;
    return { status: "error", error: { code, message: shown } };
  }
}
