import type { GetPromptRequestParams, ListPromptsResult } from "@modelcontextprotocol/server";
import type { Entry } from "../../../runtime/entry.ts";
import type { Prompt } from "../../../runtime/operations.ts";
import { describePrompt } from "../../wire/lists.ts";
import type { Client } from "../client.ts";
import { invalidParams } from "../errors.ts";
import type { Plan } from "./plan.ts";

export function listPrompts({ core, channel, caller }: Client): ListPromptsResult {
  const prompts: object[] = core.visible("prompt", channel, caller).map(describePrompt);
  return { prompts } as ListPromptsResult;
}

export function planPrompt(
  client: Client,
  { name, arguments: sent = {} }: GetPromptRequestParams,
): Plan {
  const entry = findPrompt(client, name);
  const { description, arguments: declared } = entry.operation;
  // A host shows a field for each argument, and sends those left blank as empty text.
  const isBlank = (key: string): boolean =>
    sent[key] === "" && declared.some((it) => it.name === key && !it.required);
  const args = Object.values(sent).includes("")
    ? Object.fromEntries(Object.entries(sent).filter(([key]) => !isBlank(key)))
    : sent;
  return { entry, args, resultOf: ({ data }) => ({ description, messages: data }) };
}

export function findPrompt({ core }: Client, name: string): Entry<Prompt> {
  const entry = core.registry.find("prompt", name);
  if (entry) return entry;
  throw invalidParams(`There is no prompt named ${JSON.stringify(name.slice(0, 100))}.`);
}
