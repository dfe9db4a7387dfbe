// The encode step: from what a method returned to what may leave.
import type { Checked } from "../codecs/codec.ts";
import { isRecord } from "../codecs/json.ts";
import { describeProblems, encodeValue } from "../codecs/run.ts";
import type { Entry } from "../entry.ts";
import { ToolError } from "../errors.ts";
import type { Returns } from "../returns.ts";
import { projectContent, projectMessages } from "./content-projection.ts";
import { Reply } from "./outcome.ts";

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
