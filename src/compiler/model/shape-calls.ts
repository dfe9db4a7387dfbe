// The calls of `decode` and `encode` that make a shape's codec. The emitter prints them, and the
// check of defaults runs them, so a default passes the very code that arguments pass.
import type * as decode from "../../runtime/codecs/decode.ts";
import type * as encode from "../../runtime/codecs/encode.ts";
import type { Json } from "../../runtime/codecs/json.ts";
import { notesOf, resolve } from "./shape-queries.ts";
import type { Entries, ObjectShape, Property, Shape, TupleShape } from "./shape.ts";

export type Direction = "decode" | "encode";

export type Term =
  | { readonly call: string; readonly terms: readonly Term[] }
  | { readonly shape: Shape }
  | { readonly later: Shape }
  | { readonly json: Json }
  | { readonly list: readonly Term[] }
  | { readonly fields: readonly (readonly [string, Term])[] };

const ruleNames = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "pattern",
  "format",
  "minItems",
  "maxItems",
  "uniqueItems",
] as const;

/** A shape's constraints, by the names that JSON Schema and the decoders give them. */
export function rulesOf(shape: Shape): [string, Json][] {
  const rules = shape as Partial<Record<(typeof ruleNames)[number], Json>>;
  return ruleNames.flatMap((name) => (rules[name] === undefined ? [] : [[name, rules[name]]]));
}

function call(name: string, ...terms: (Term | undefined)[]): Term {
  return { call: name, terms: terms.filter((term) => term !== undefined) };
}

export function codecOf(shape: Shape, direction: Direction): Term {
  const codec = plainCodecOf(shape, direction);
  if (direction === "encode") return shape.unchecked ? call("unchecked", codec) : codec;
  return shape.nominal ? call("nominal", codec) : codec;
}

function plainCodecOf(shape: Shape, direction: Direction): Term {
  const rules = direction === "decode" ? rulesTerm(shape) : undefined;
  switch (shape.kind) {
    case "any":
      return call("json");
    case "null":
      return call("nil");
    case "undefined":
      return call("absent");
    case "boolean":
    case "never":
    case "string":
      return call(shape.kind, rules);
    case "number":
      return call(shape.integer && direction === "decode" ? "integer" : "number", rules);
    case "literal":
      return call("oneOf", { json: shape.values });
    case "builtin":
      return call(shape.type satisfies keyof typeof decode & keyof typeof encode);
    case "array":
    case "set":
      return call(shape.kind, { shape: shape.item }, rules);
    case "tuple":
      return call("tuple", { list: positionsOf(shape) }, rules);
    case "object":
      return objectCodec(shape, direction);
    case "map":
      return call("map", { shape: shape.value }, direction === "decode" ? keyOf(shape) : undefined);
    case "union": {
      const [first, second, third] = shape.members;
      if (first && second?.kind === "null" && !third) return call("nullable", { shape: first });
      return call("union", { list: shape.members.map((member) => ({ shape: member })) });
    }
    case "serialized":
      return call("serialized", { shape: shape.json });
    case "reference":
      return call("lazy", { later: resolve(shape) });
  }
}

function rulesTerm(shape: Shape): Term | undefined {
  const rules = rulesOf(shape).map(([name, value]): [string, Json] => [
    name,
    Array.isArray(value) && value.length === 1 ? (value[0] as Json) : value,
  ]);
  return rules.length > 0 ? { json: Object.fromEntries(rules) } : undefined;
}

function positionsOf({ items, required, rest, last }: TupleShape): Term[] {
  return [
    ...items.map((shape, index) => (index < required ? { shape } : call("optional", { shape }))),
    ...(rest ? [call("rest", { shape: rest })] : []),
    ...last.map((shape) => ({ shape })),
  ];
}

function keyOf({ key }: Entries): Term | undefined {
  const isPlain = key.kind === "string" && !key.nominal && rulesOf(key).length === 0;
  return isPlain ? undefined : { shape: key };
}

function objectCodec({ properties, rest }: ObjectShape, direction: Direction): Term {
  const fields = properties.map((each) => [each.name, propertyCodec(each, direction)] as const);
  if (!rest) return call("object", { fields });
  const pattern = rest.key.kind === "string" ? rest.key.pattern?.[0] : undefined;
  const key = direction === "decode" ? keyOf(rest) : pattern ? { json: pattern } : undefined;
  if (fields.length === 0) return call("record", { shape: rest.value }, key);
  return call("openObject", { fields }, { shape: rest.value }, key);
}

function propertyCodec(property: Property, direction: Direction): Term {
  const { shape, presence, hidden } = property;
  const fallback = notesOf(property).default;
  if (direction === "decode" && fallback?.applied) {
    return call(hidden ? "fixed" : "withDefault", { shape }, { json: fallback.value });
  }
  if (hidden) return call("hidden");
  if (presence === "required") return { shape };
  const keepsKey = presence === "undefinable" && direction === "decode";
  return call(keepsKey ? "orUndefined" : "optional", { shape });
}
