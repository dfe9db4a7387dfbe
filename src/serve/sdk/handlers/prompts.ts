import type {
  GetPromptRequestParams,
  GetPromptResult,
  ListPromptsResult,
  ServerContext,
} from "@modelcontextprotocol/server";
import type { Entry } from "../../../runtime/entry.ts";
import type { Prompt } from "../../../runtime/operations.ts";
import { describePrompt } from "../../wire/lists.ts";
import type { Client } from "../client.ts";
import { invalidParams, protocolError } from "../errors.ts";
import { runRound } from "../round.ts";

export function listPrompts({ core, channel, caller }: Client): ListPromptsResult {
  const prompts: object[] = core.visible("prompt", channel, caller).map(describePrompt);
  return { prompts } as ListPromptsResult;
}

export async function getPrompt(
  client: Client,
  { name, arguments: sent = {} }: GetPromptRequestParams,
  mcp: ServerContext,
): Promise<GetPromptResult> {
  const entry = findPrompt(client, name);
  const { description, arguments: declared } = entry.operation;
  // A host shows a field for each argument, and sends those left blank as empty text.
  const isBlank = (key: string): boolean =>
    sent[key] === "" && declared.some((it) => it.name === key && !it.required);
  const args = Object.fromEntries(Object.entries(sent).filter(([key]) => !isBlank(key)));
  const outcome = await runRound(client, mcp, entry, args);
  if (outcome.status === "error") throw protocolError(outcome);
  if (outcome.status === "reply") return outcome.result as GetPromptResult;
  return { description, messages: outcome.data } as GetPromptResult;
}

export function findPrompt({ core }: Client, name: string): Entry<Prompt> {
  const entry = core.registry.find("prompt", name);
  if (entry) return entry;
  throw invalidParams(`There is no prompt named ${JSON.stringify(name.slice(0, 100))}.`);
}
