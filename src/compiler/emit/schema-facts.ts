// What a schema cannot say to every host is noted as it is written, and kept in the manifest.
import type { Json, JsonObject } from "../../runtime/codecs/json.ts";
import { type Facts, type FactsByPointer, pointerTo, type Position } from "../model/manifest.ts";
import { rulesOf } from "../model/shape-calls.ts";
import { resolve } from "../model/shape-queries.ts";
import type { Entries, Shape, TupleShape } from "../model/shape.ts";

// Apart from the schemas, so that none can reach the wire.
const noted = new WeakMap<object, Facts>();

export function withFacts(schema: JsonObject, facts: Facts): JsonObject {
  if (Object.keys(facts).length > 0) noted.set(schema, facts);
  return schema;
}

export function factsOf(schema: JsonObject): Facts {
  return noted.get(schema) ?? {};
}

/** The facts of every schema among these fields of a manifest entry, if there are any. */
export function collectFacts(fields: JsonObject): FactsByPointer | undefined {
  const found = [...visit(fields, "")];
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

function* visit(json: Json, pointer: string): Generator<[string, Facts]> {
  if (typeof json !== "object" || json === null) return;
  const facts = noted.get(json);
  if (facts) yield [pointer, facts];
  for (const [key, inner] of Object.entries(json)) {
    if (typeof inner === "object") yield* visit(inner, pointerTo(pointer, key));
  }
}

export function keyFacts({ key }: Entries): Facts {
  const keys = keySchema(key);
  return keys["type"] === "string" && Object.keys(keys).length === 1 ? {} : { keys };
}

function keySchema(written: Shape): JsonObject {
  const key = resolve(written);
  if (key.kind === "literal") return { enum: key.values };
  if (key.kind === "union") return { anyOf: key.members.map(keySchema) };
  return { type: key.kind, ...Object.fromEntries(rulesOf(key)) };
}

/** `choices` has, for each position, the alternatives of `items` that it takes. */
export function positionsOf(
  { items, required, rest }: TupleShape,
  choices: number[][],
): Position[] {
  return choices.map((takes, index) => ({
    takes,
    ...(index >= required && index < items.length && { optional: true }),
    ...(rest && index === items.length && { rest: true }),
  }));
}
