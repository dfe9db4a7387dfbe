// Holds a projected result to `maxResultBytes`.
import type { Entry } from "../entry.ts";
import { ToolError } from "../errors.ts";
import type { Success } from "./outcome.ts";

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
