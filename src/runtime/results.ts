// The encode step: from what a method returned to what may leave.
import type { Checked } from "./codecs/codec.ts";
import { isRecord } from "./codecs/json.ts";
import { describeProblems, encodeValue } from "./codecs/run.ts";
import { projectContent, projectMessages } from "./content-projection.ts";
import type { Entry } from "./entry.ts";
import { ToolError } from "./errors.ts";
import { Reply, type Success } from "./outcome.ts";
import type { Returns } from "./returns.ts";

/** Projects a method's value onto its declared type, or throws `invalid_result`. */
export function projectResult(
  entry: Entry,
  value: unknown,
  maxDepth: number,
  onlyForText = false,
): unknown {
  const { output, mayAsk } = entry.operation;
  if (value instanceof Reply) return value;
  if (mayAsk && isRecord(value) && value.resultType === "input_required") return new Reply(value);
  if (entry.kind === "resource" && value === undefined) return undefined;
  const projected = output.encoder
    ? encodeValue(output.encoder, value, maxDepth, onlyForText)
    : projectFixed(output, value);
  if (projected.ok) return projected.value;
  const problems = describeProblems(projected.problems);
  throw new ToolError(
    `${entry.name} did run, but its result does not fit its declared type: ${problems}.`,
    { code: "invalid_result" },
  );
}

/** The kinds of result that have one shape in every server. */
function projectFixed({ kind }: Returns, value: unknown): Checked<unknown> {
  if (kind === "nothing") return { ok: true, value: null };
  if (kind === "content") return projectContent(value);
  if (kind === "messages") return projectMessages(value);
  if (typeof value === "string" || (kind === "body" && value instanceof Uint8Array)) {
    return { ok: true, value };
  }
  const expected = kind === "body" ? "text or bytes" : "a string";
  const received = value === null ? "null" : typeof value;
  return { ok: false, problems: [{ path: "", expected, received }] };
}

export interface ResultLimits {
  readonly maxResultBytes: number;
  readonly envelope: boolean;
}

/** Serializes projected data once, or throws `result_too_large`. */
export function measureResult(entry: Entry, data: unknown, limits: ResultLimits): Success {
  const { maxResultBytes: maxBytes, envelope } = limits;
  const { encoder, kind } = entry.operation.output;
  const isStructured =
    encoder !== undefined || (envelope && entry.kind === "tool" && kind !== "content");
  const json = isStructured ? (JSON.stringify(data) as string | undefined) : undefined;
  const bytes = wireBytes(entry, data, json, maxBytes);
  if (bytes <= maxBytes) return { status: "ok", data, json };
  throw new ToolError(
    `${entry.name} did run, but its result takes ${bytes} bytes and the limit is ${maxBytes} (maxResultBytes). Ask for less.`,
    { code: "result_too_large" },
  );
}

/** The size on the wire: exact near the limit, and only an upper bound well below it. */
function wireBytes(entry: Entry, data: unknown, json: string | undefined, limit: number): number {
  if (data instanceof Uint8Array) return Math.ceil(data.length / 3) * 4;
  if (data === null || data === undefined) return 0;
  const text = json ?? (typeof data === "string" ? data : JSON.stringify(data));
  // No character takes over six bytes, escaped or sent twice.
  if (text.length * 6 < limit) return text.length * 6;
  if (json === undefined) return utf8Length(typeof data === "string" ? JSON.stringify(text) : text);
  const bytes = utf8Length(text);
  const structuredCopy = entry.kind === "tool" ? bytes : 0;
  // To quote JSON adds at most a backslash for each character.
  const most = structuredCopy + bytes + text.length + 2;
  return most <= limit ? most : structuredCopy + utf8Length(JSON.stringify(text));
}

function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}
