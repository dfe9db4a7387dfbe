// The legacy era has no `input_required`, so each question goes out as a request of the server's.
// The SDK can do that too, but only on its current line, and its failures carry no code.
import type {
  ClientCapabilities,
  InputRequest,
  InputRequests,
  ServerContext,
} from "@modelcontextprotocol/server";
import { answerSchemas } from "../asking/answer-schemas.ts";
import { answerWithinMs } from "../asking/tickets.ts";

/** A round that asks nothing means "try again soon". */
const pollMs = 250;

/** Gives the answers by key. If one question fails, the others are withdrawn. */
export async function putQuestions(
  mcp: ServerContext,
  declared: ClientCapabilities,
  questions: InputRequests,
): Promise<Record<string, unknown>> {
  const entries = Object.entries(questions);
  const missing = entries.map(([, question]) => lackFor(question, declared)).find(Boolean);
  if (missing) throw new Error(`The client has not declared the capability ${missing}.`);
  if (entries.length === 0) await new Promise((resolve) => setTimeout(resolve, pollMs));

  const failed = new AbortController();
  const signal = AbortSignal.any([mcp.mcpReq.signal, failed.signal]);
  const asking = entries.map(async ([key, question]) => {
    const schema = answerSchemas[question.method];
    const options = { signal, timeout: answerWithinMs };
    return [key, await mcp.mcpReq.send(asRequest(question), schema, options)] as const;
  });
  try {
    return Object.fromEntries(await Promise.all(asking));
  } catch (thrown) {
    if (entries.length > 1) failed.abort(thrown);
    throw thrown;
  }
}

export function showsForms({ elicitation }: ClientCapabilities): boolean {
  // With no mode named, the capability means forms.
  return elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);
}

/** The capability that a question needs, if the client lacks it. */
function lackFor(question: InputRequest, declared: ClientCapabilities): string | undefined {
  if (question.method === "roots/list") return declared.roots ? undefined : "roots";
  if (question.method === "elicitation/create") {
    if (question.params.mode !== "url") return showsForms(declared) ? undefined : "elicitation";
    return declared.elicitation?.url ? undefined : "elicitation.url";
  }
  if (!declared.sampling) return "sampling";
  const usesTools = question.params.tools ?? question.params.toolChoice;
  return usesTools && !declared.sampling.tools ? "sampling.tools" : undefined;
}

/** In the legacy era, a URL to visit has an id. */
function asRequest(question: InputRequest): InputRequest {
  if (question.method !== "elicitation/create" || question.params.mode !== "url") return question;
  const params = Object.assign({ elicitationId: crypto.randomUUID() }, question.params);
  return { ...question, params };
}
