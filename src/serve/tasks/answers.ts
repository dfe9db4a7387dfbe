import type { StandardSchemaV1Sync } from "@modelcontextprotocol/server";
import { answerSchemas } from "../asking/answer-schemas.ts";
import { invalidParams } from "../sdk/errors.ts";
import type { Task } from "./task.ts";

/** A method may have asked a question of any kind. */
const schemas: Partial<Record<string, StandardSchemaV1Sync>> = answerSchemas;

/** Refuses all of the answers if one is not of the kind that its request asks for. */
export function checkAnswers(task: Task, responses: Readonly<Record<string, unknown>>): void {
  for (const [shown, { request }] of Object.entries(task.question?.open ?? {})) {
    if (!Object.hasOwn(responses, shown)) continue;
    const schema = schemas[request.method];
    if (schema && !schema["~standard"].validate(responses[shown]).issues) continue;
    throw invalidParams(
      `inputResponses[${JSON.stringify(shown)}] is not a valid ${request.method} result.`,
    );
  }
}
