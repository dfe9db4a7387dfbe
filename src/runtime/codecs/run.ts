import type { Checked, Decoder, Encoder, Problem } from "./codec.ts";
import { mostProblems, parseContainer, Reading } from "./decoders/reading.ts";
import { Writing } from "./encoders/writing.ts";
import { misfit } from "./misfit.ts";

/** Decodes the arguments of a call, which may be missing, or hold keys that a host added. */
export function decodeArguments<Value>(decoder: Decoder<Value>, input: unknown): Checked<Value> {
  const root = parseContainer(input) ?? input ?? {};
  return decodeFrom(decoder, root, root);
}

/** Decodes a value as it was sent, or else repaired. */
export function decodeValue<Value>(decoder: Decoder<Value>, input: unknown): Checked<Value> {
  return decodeFrom(decoder, input, undefined);
}

function decodeFrom<Value>(decoder: Decoder<Value>, input: unknown, root: unknown): Checked<Value> {
  const exact = decoder.read(input, new Reading());
  if (exact !== misfit) return { ok: true, value: exact as Value };
  const problems: Problem[] = [];
  const repaired = decoder.read(input, new Reading(true, problems, root));
  return repaired === misfit ? { ok: false, problems } : { ok: true, value: repaired as Value };
}

/**
 * Projects a result onto its declared type.
 * @param mayShare - Lets the JSON hold parts of the value, for a caller that serializes it at once.
 */
export function encodeValue<Wire>(
  encoder: Encoder<never, Wire>,
  value: unknown,
  maxDepth = 64,
  mayShare = false,
): Checked<Wire> {
  const pass = new Writing(maxDepth);
  pass.mayShare = mayShare;
  const json = encoder.write(value, pass, maxDepth);
  if (json === misfit) return { ok: false, problems: [pass.problem()] };
  return { ok: true, value: json as Wire };
}

/** One line for each problem. */
export function describeProblems(problems: readonly Problem[]): string {
  const lines = problems
    .slice(0, mostProblems)
    .map(
      ({ path, expected, received }) =>
        `${path && `${path}: `}expected ${expected}, received ${received}`,
    );
  if (problems.length > mostProblems) lines.push("There are more problems than these.");
  return lines.join("\n");
}
