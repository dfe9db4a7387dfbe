// Resource reads and prompts: what each asks of the pipeline, and what becomes of the outcome.
// The fast path and the SDK's handlers share this, and it does not load the SDK.
import { isRecord } from "../../runtime/codecs/json.ts";
import { resourceContents } from "../../runtime/content.ts";
import type { Entry } from "../../runtime/entry.ts";
import type { Prompt, Resource } from "../../runtime/operations.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";
import { type RpcError, rpcCodes } from "../../runtime/rpc-error.ts";
import type { Core } from "../core.ts";
import { catalogOf } from "./catalog.ts";
import { rpcErrorOf } from "./json-rpc.ts";
import { hasOnly, type PlainMessage } from "./plain.ts";

type Params = Readonly<Record<string, unknown>>;

export interface Target<Row extends Resource | Prompt = Resource | Prompt> {
  readonly entry: Entry<Row>;
  readonly args: Params;
}

/** What a plain read or prompt names. `undefined` for any other message, or an unknown name. */
export function targetOf(core: Core, plain: PlainMessage): Target | undefined {
  const { uri, name, arguments: sent = {} } = plain.params;
  if (plain.method === "resources/read") {
    const isPlain = typeof uri === "string" && hasOnly(plain, ["uri"]);
    return isPlain ? catalogOf(core).findResource(uri) : undefined;
  }
  if (plain.method !== "prompts/get" || !hasOnly(plain, ["name", "arguments"])) return undefined;
  return typeof name === "string" && isTexts(sent) ? findPrompt(core, name, sent) : undefined;
}

export function isTexts(value: unknown): value is Readonly<Record<string, string>> {
  return isRecord(value) && Object.values(value).every((part) => typeof part === "string");
}

export function findPrompt(core: Core, name: string, sent: Params): Target<Prompt> | undefined {
  const entry = core.registry.find("prompt", name);
  if (!entry || !Object.values(sent).includes("")) return entry && { entry, args: sent };
  // A host shows a field for each argument, and sends those left blank as empty text.
  const isBlank = (key: string): boolean =>
    sent[key] === "" && entry.operation.arguments.some((it) => it.name === key && !it.required);
  return { entry, args: Object.fromEntries(Object.entries(sent).filter(([key]) => !isBlank(key))) };
}

/** @param params - Those of the read or the prompt that ended so. */
export function answerOf(
  { kind, operation }: Entry,
  params: Params,
  outcome: Outcome,
): { readonly result: object } | { readonly error: RpcError } {
  if (outcome.status === "error") return { error: rpcErrorOf(outcome) };
  if (outcome.status === "reply") return { result: outcome.result };
  const { data, json } = outcome;
  if (kind === "prompt") return { result: { description: operation.description, messages: data } };
  const uri = params.uri as string;
  if (data === undefined) return { error: resourceNotFound(uri) };
  const { mimeType } = operation as Resource;
  const contents =
    json === undefined
      ? resourceContents(uri, data as string | Uint8Array, mimeType)
      : resourceContents(uri, json, mimeType ?? "application/json");
  return { result: { contents: [contents] } };
}

/** Clients know this error by its `data`, which holds the URI and nothing else. */
export function resourceNotFound(uri: string): RpcError {
  const message = `Resource not found: ${uri.slice(0, 200)}`;
  return { code: rpcCodes.invalidParams, message, data: { uri } };
}
