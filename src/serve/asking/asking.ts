// The confirm step. Each round of asking is a call of its own, and a ticket joins it to the next.
import { isRecord, type Json } from "../../runtime/codecs/json.ts";
import { TicketOffer, ToolError } from "../../runtime/errors.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import { Reply } from "../../runtime/pipeline/outcome.ts";
import type { Asking } from "../../runtime/pipeline/pipeline.ts";
import type { Core } from "../core.ts";
import { confirmationArgument } from "../wire/lists.ts";
import { confirmKey, questionFor, questionKeys, type Question } from "./questions.ts";
import { issueTicket, redeemTicket, type Answers } from "./tickets.ts";

/** A question of ours for the client, and the ticket that must come back with its answer. */
export class Asked extends Reply {
  readonly ticket: string;

  constructor({ key, message, schema }: Question, ticket: string) {
    const params = { mode: "form", message, requestedSchema: schema };
    const inputRequests = { [key]: { method: "elicitation/create", params } };
    super({ resultType: "input_required", inputRequests });
    this.ticket = ticket;
  }
}

export function createAsking(core: Core): ConfirmStep {
  return new ConfirmStep(core);
}

class ConfirmStep implements Asking {
  readonly #core: Core;
  /** Absent for a call that came back with a spent or expired ticket. */
  readonly #answers = new WeakMap<Call, Answers>();

  constructor(core: Core) {
    this.#core = core;
  }

  async resume(call: Call): Promise<boolean> {
    const { store } = this.#core;
    const { ticket, responses = {} } = call.request.peer?.resumed ?? {};
    const token = this.#takeToken(call);
    const earlier = await redeemTicket(store, call, ticket ?? token);
    if (ticket !== undefined && !earlier) return false;

    // A confirmation counts only where we asked for it.
    const listens = ticket !== undefined || call.entry.operation.confirm === undefined;
    const fresh = listens ? readAnswers(questionKeys(call), responses, earlier ?? {}) : {};
    this.#answers.set(call, { ...earlier, ...fresh });
    // A round that answers nothing is a call like any other, so that none can be had for free.
    return earlier !== undefined && (ticket === undefined || Object.keys(fresh).length > 0);
  }

  async settle(call: Call): Promise<Reply | undefined> {
    const answers = this.#answers.get(call);
    if (!answers) throw (await import("../sdk/errors.ts")).badRequestState();
    if (answers[confirmKey] === null) {
      const message = `The person declined, so ${call.entry.name} did not run.`;
      throw new ToolError(message, { code: "confirmation_declined" });
    }
    const open = questionKeys(call).find((key) => !Object.hasOwn(answers, key));
    if (open === undefined) {
      const entered = Object.entries(answers).filter(([key, it]) => key !== confirmKey && it);
      call.responses = Object.fromEntries(entered);
      return undefined;
    }
    const question = questionFor(call, open);
    if (!call.request.peer?.canAsk) throw await this.#cannotAsk(call, question);
    return new Asked(question, await issueTicket(this.#core.store, call, answers));
  }

  /** A ticket for a method that has questions of its own, so that ours are not asked again. */
  carryOver(call: Call): Promise<string> {
    return issueTicket(this.#core.store, call, this.#answers.get(call) ?? {});
  }

  #takesToken({ entry }: Call): boolean {
    const isConfirmedTool = entry.kind === "tool" && entry.operation.confirm !== undefined;
    return isConfirmedTool && this.#core.settings.confirm === "token";
  }

  #takeToken(call: Call): unknown {
    if (!this.#takesToken(call) || !isRecord(call.sent)) return undefined;
    const { [confirmationArgument]: token, ...rest } = call.sent;
    call.sent = rest;
    return token;
  }

  async #cannotAsk(call: Call, { message }: Question): Promise<ToolError> {
    const { name, operation } = call.entry;
    const refusal = (text: string): ToolError =>
      new ToolError(`${name} did not run. ${text}`, { code: "confirmation_required" });
    const cannot = `It must first ask the person, and this client cannot: ${message}`;
    if (operation.forms || call.entry.kind !== "tool") return refusal(cannot);
    if (!this.#takesToken(call)) {
      const setting = "--confirm token (or MCPGEN_CONFIRM)";
      return refusal(`${cannot}\nThe server's owner can let the model ask, with ${setting}.`);
    }
    const ticket = await issueTicket(this.#core.store, call, { [confirmKey]: {} });
    return new TicketOffer(
      `${name} did not run. Ask the person: ${message}\nOnly if they agree, call again with the same arguments and "${confirmationArgument}": "${ticket}".`,
      { question: message, ticket },
    );
  }
}

/** What is missing or malformed is left out, and so is asked again. */
function readAnswers(
  keys: readonly string[],
  responses: Readonly<Record<string, unknown>>,
  earlier: Answers,
): Answers {
  const answers = keys.flatMap((key): [string, Json][] => {
    const response = responses[key];
    if (Object.hasOwn(earlier, key) || !isRecord(response)) return [];
    const { action, content } = response;
    if (action === "accept") return [[key, isRecord(content) ? (content as Json) : {}]];
    return action === "decline" || action === "cancel" ? [[key, null]] : [];
  });
  return Object.fromEntries(answers);
}
