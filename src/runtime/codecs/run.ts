import type { Checked, Decoder, Encoder, Problem } from "./codec.ts";
import { mostProblems, parseContainer, Reading } from "./decoders/reading.ts";
import { anyDepth } from "./depth.ts";
import { Writing } from "./encoders/writing.ts";
import { misfit } from "./misfit.ts";

/**
 * Decodes freshly parsed JSON, which the value may then be, or hold parts of. It gives `misfit` for
 * what needs repair, does not fit, or nests too deep.
 */
export function decodeInPlace(decoder: Decoder, json: unknown, maxDepth: number): unknown {
  return decoder.read(json, new Reading("inPlace"), maxDepth);
}

/** Decodes the arguments of a call, which may be missing, or hold keys that a host added. */
export function decodeArguments<Value>(decoder: Decoder<Value>, input: unknown): Checked<Value> {
  const root = parseContainer(input) ?? input ?? {};
  return decodeFrom(decoder, root, root);
}

/** Decodes a value as it was sent, or else repaired. */
export function decodeValue<Value>(decoder: Decoder<Value>, input: unknown): Checked<Value> {
  return decodeFrom(decoder, input, undefined);
}

/** Whether the input needs no repair. */
export function fitsAsSent(decoder: Decoder, input: unknown): boolean {
  return readExactly(decoder, input) !== misfit;
}

function readExactly(decoder: Decoder, input: unknown): unknown {
  return decoder.read(input, new Reading("copy"), anyDepth);
}

function decodeFrom<Value>(decoder: Decoder<Value>, input: unknown, root: unknown): Checked<Value> {
  const exact = readExactly(decoder, input);
  if (exact !== misfit) return { ok: true, value: exact as Value };
  const problems: Problem[] = [];
  const repaired = decoder.read(input, new Reading("repair", problems, root), anyDepth);
  return repaired === misfit ? { ok: false, problems } : { ok: true, value: repaired as Value };
}

/**
 * Projects a result onto its declared type.
 * @param onlyForText - Allows a quicker copy, for a caller that only serializes it.
 */
export function encodeValue<Wire>(
  encoder: Encoder<never, Wire>,
  value: unknown,
  maxDepth = 64,
  onlyForText = false,
): Checked<Wire> {
  const pass = new Writing(maxDepth, onlyForText);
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
