// A task's method asks by returning `inputRequired(…)`, and is called again with the answers.
import { isRecord } from "../../runtime/codecs/json.ts";
import { capabilitiesKey } from "../wire/plain.ts";
import type { InputRequest, Order, Question } from "./task.ts";

const capabilityByMethod: Readonly<Record<string, string>> = {
  "elicitation/create": "elicitation",
  "sampling/createMessage": "sampling",
  "roots/list": "roots",
};

export function questionOf(reply: Readonly<Record<string, unknown>>, order: Order): Question {
  const requests = (reply.inputRequests ?? {}) as Record<string, InputRequest>;
  const usedKeys = new Set(order.usedKeys);
  const open = Object.entries(requests).map(([key, request]) => {
    let shown = key;
    for (let count = 2; usedKeys.has(shown); count++) shown = `${key}-${count}`;
    usedKeys.add(shown);
    return [shown, { key, request }] as const;
  });
  return {
    open: Object.fromEntries(open),
    answers: {},
    requestState: reply.requestState as string | undefined,
    order: { ...order, usedKeys: [...usedKeys] },
  };
}

/** What is still unanswered, as the protocol has it. */
export function inputRequestsOf({ open }: Question): Record<string, InputRequest> {
  return Object.fromEntries(Object.entries(open).map(([shown, { request }]) => [shown, request]));
}

/** The question with these answers taken, or nothing if none of them is to an open request. */
export function withAnswers(
  question: Question,
  responses: Readonly<Record<string, unknown>>,
): Question | undefined {
  const { taken, left = [] } = Object.groupBy(Object.entries(question.open), ([shown]) =>
    Object.hasOwn(responses, shown) ? "taken" : "left",
  );
  if (!taken) return undefined;
  const answers = Object.fromEntries(taken.map(([shown, { key }]) => [key, responses[shown]]));
  return {
    ...question,
    open: Object.fromEntries(left),
    answers: { ...question.answers, ...answers },
  };
}

/** A capability that the question needs, and that the task's client is known to lack. */
export function missingCapability({ open, order }: Question): string | undefined {
  const declared = order.mcp.envelope?.[capabilitiesKey];
  return Object.values(open)
    .map(({ request }) => capabilityByMethod[request.method] ?? request.method)
    .find((name) =>
      isRecord(declared) ? !Object.hasOwn(declared, name) : name === "elicitation" && !order.canAsk,
    );
}
