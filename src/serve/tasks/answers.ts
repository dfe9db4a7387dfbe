import { isSpecType, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { Task } from "./task.ts";

const fits: Readonly<Record<string, (answer: unknown) => boolean>> = {
  "elicitation/create": isSpecType.ElicitResult,
  "sampling/createMessage": isSpecType.CreateMessageResultWithTools,
  "roots/list": isSpecType.ListRootsResult,
};

/** Refuses all of the answers if one is not of the kind that its request asks for. */
export function checkAnswers(task: Task, responses: Readonly<Record<string, unknown>>): void {
  for (const [shown, { request }] of Object.entries(task.question?.open ?? {})) {
    if (!Object.hasOwn(responses, shown) || fits[request.method]?.(responses[shown])) continue;
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `inputResponses[${JSON.stringify(shown)}] is not a valid ${request.method} result.`,
    );
  }
}
