import type { GetPromptRequestParams, ListPromptsResult } from "@modelcontextprotocol/server";
import type { Prompt } from "../../../runtime/operations.ts";
import { describePrompt } from "../../wire/lists.ts";
import { findPrompt, type Target } from "../../wire/reads.ts";
import type { Client } from "../client.ts";
import { invalidParams } from "../errors.ts";

export function listPrompts({ core, channel, caller }: Client): ListPromptsResult {
  const prompts: object[] = core.visible("prompt", channel, caller).map(describePrompt);
  return { prompts } as ListPromptsResult;
}

export function promptNamed(
  { core }: Client,
  { name, arguments: sent = {} }: GetPromptRequestParams,
): Target<Prompt> {
  const target = findPrompt(core, name, sent);
  if (target) return target;
  throw invalidParams(`There is no prompt named ${JSON.stringify(name.slice(0, 100))}.`);
}
