import type { JsonObject } from "../../runtime/codecs/json.ts";
import { text, type Content } from "../../runtime/content.ts";
import type { Entry } from "../../runtime/entry.ts";
import type { CallError } from "../../runtime/errors.ts";
import type { Tool } from "../../runtime/operations.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";

/** The protocol's `CallToolResult`. With `structuredContent`, its one text is that, as JSON. */
export type ToolResult = {
  readonly content: readonly Content[];
  readonly structuredContent?: object;
  readonly isError?: true;
  readonly _meta?: Readonly<Record<string, unknown>>;
};

/** An outcome as a tool's result. A failure that has `rpc` goes out as that error instead. */
export function toolResult(entry: Entry, outcome: Outcome, envelope: boolean): ToolResult {
  if (outcome.status === "reply") return outcome.result as ToolResult;
  if (outcome.status === "error") return errorResult(outcome.error, envelope);
  const { kind } = entry.operation.output;
  const { data, json = "" } = outcome;
  // Images and audio inside JSON would be lost on the model, so content is never enveloped.
  if (kind === "content") return { content: data as Content[] };
  if (envelope)
    return structured({ ok: true, data, error: null }, `{"ok":true,"data":${json},"error":null}`);
  if (kind === "object") return structured(data as object, json);
  if (kind === "value") return structured({ result: data }, `{"result":${json}}`);
  return { content: [text(kind === "nothing" ? "Done." : (data as string))] };
}

export function errorResult(error: CallError, envelope: boolean): ToolResult {
  const body = { ok: false, data: null, error };
  const result = envelope
    ? structured(body, JSON.stringify(body))
    : { content: [text(`${error.code}: ${error.message}`)] };
  return { ...result, isError: true, _meta: { "mcpgen/error": error } };
}

function structured(structuredContent: object, json: string): ToolResult {
  return { content: [text(json)], structuredContent };
}

/** The output schema of a tool whose results are enveloped. */
export function envelopeSchema({ output, outputSchema }: Tool): JsonObject | undefined {
  if (output.kind === "content") return undefined;
  const { $defs, ...schema } = outputSchema ?? { type: "string" };
  const data = output.kind === "value" ? ((schema.properties as JsonObject).result ?? {}) : schema;
  const nothing = { type: "null" };
  const error = {
    type: "object",
    properties: { code: { type: "string" }, message: { type: "string" } },
    required: ["code", "message"],
  };
  return {
    type: "object",
    properties: {
      ok: { type: "boolean" },
      data: output.kind === "nothing" ? nothing : { anyOf: [data, nothing] },
      error: { anyOf: [error, nothing] },
    },
    required: ["ok", "data", "error"],
    ...($defs !== undefined && { $defs }),
  };
}
