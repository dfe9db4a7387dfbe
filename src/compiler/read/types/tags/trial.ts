// Tries a value on the decoder that generated code would make for a shape.
import type { Decoder } from "../../../../runtime/codecs/codec.ts";
import * as decode from "../../../../runtime/codecs/decode.ts";
import type { Json } from "../../../../runtime/codecs/json.ts";
import { decodeValue, describeProblems, fitsAsSent } from "../../../../runtime/codecs/run.ts";
import { describeInput } from "../../../../runtime/codecs/wording.ts";
import { codecOf, type Term } from "../../../model/shape-calls.ts";
import type { Shape } from "../../../model/shape.ts";

/** What is wrong with the value as it stands, with no repair. */
export function tryValue(shape: Shape, value: Json): string | undefined {
  const decoder = evaluate({ shape }, new Map()) as Decoder;
  if (fitsAsSent(decoder, value)) return undefined;
  const repaired = decodeValue(decoder, value);
  if (repaired.ok) return `expected ${decoder.expected()}, received ${describeInput(value)}`;
  return describeProblems(repaired.problems.slice(0, 1));
}

function evaluate(term: Term, made: Map<Shape, unknown>): unknown {
  const inner = (part: Term): unknown => evaluate(part, made);
  if ("json" in term) return term.json;
  if ("list" in term) return term.list.map(inner);
  if ("fields" in term) return Object.fromEntries(term.fields.map(([key, of]) => [key, inner(of)]));
  if ("later" in term) return () => inner({ shape: term.later });
  if ("shape" in term)
    return made.getOrInsertComputed(term.shape, (shape) => inner(codecOf(shape, "decode")));
  const factories = decode as unknown as Record<string, (...terms: unknown[]) => Decoder>;
  return factories[term.call]!(...term.terms.map(inner));
}
