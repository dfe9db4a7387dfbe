// Random types. Each has its source, and makes samples: the `wire` that a caller may send, and a
// `value` that a method may return, whose objects also hold a field that no type declares.
import * as fc from "fast-check";

export const leak = "LEAKED";

const same = (arbitrary) => arbitrary.map((value) => ({ wire: value, value }));
const converted = (pairs) =>
  fc.constantFrom(...pairs).map(([wire, make]) => ({ wire, value: make(wire) }));
const leaf = (source, sample) => ({ source, sample, depth: 0 });

export const prelude = `
  /** @integer @minimum 1 @maximum 9 */ export type Digit = number;
  /** @multipleOf 0.25 @exclusiveMaximum 2 */ export type Quarter = number;
  /** @minLength 2 @maxLength 3 @pattern ^[a-z😀]+$ */ export type Word = string;
  /** @format email */ export type Email = string;
  /** @format uri */ export type Uri = string;
  /** @format date */ export type Day = string;
  /** @minItems 1 @maxItems 2 */ export type Few<T> = T[];
  export type Id = string & { readonly __brand: "Id" };
  export declare enum Size { S = 1, L = 2 }
  export interface Box<T> { item: T; /** @hidden */ undeclared?: string }
  export interface Chain<T> { head: T; tail?: Chain<T> }
  export type Nested<T> = { leaf: T } | Nested<T>[];
`;

const leaves = [
  leaf("string", same(fc.constantFrom("", "a", "3", "true", "[1]", "😀"))),
  leaf("number", same(fc.constantFrom(0, 1, -2.5, 1e21))),
  leaf("boolean", same(fc.boolean())),
  leaf("null", same(fc.constant(null))),
  leaf('"on" | "OFF"', same(fc.constantFrom("on", "OFF"))),
  leaf("0 | 7", same(fc.constantFrom(0, 7))),
  leaf("true", same(fc.constant(true))),
  leaf("t.Digit", same(fc.integer({ min: 1, max: 9 }))),
  leaf("t.Quarter", same(fc.constantFrom(-0.75, 1.5))),
  leaf("t.Word", same(fc.constantFrom("ab", "😀😀😀"))),
  leaf("t.Email", same(fc.constant("a.b@example.com"))),
  leaf("t.Uri", same(fc.constantFrom("https://example.com/?a=1", "urn:a:b"))),
  leaf("t.Day", same(fc.constant("2028-02-29"))),
  leaf("t.Id", same(fc.constant("id"))),
  leaf("t.Size", same(fc.constantFrom(1, 2))),
  leaf("`v${number}`", same(fc.constantFrom("v1", "v-2.5"))),
  leaf("Date", converted([["2030-01-31T09:30:00.000Z", (text) => new Date(text)]])),
  leaf("bigint", converted([["12", BigInt]])),
  leaf("URL", converted([["https://example.com/", (text) => new URL(text)]])),
  leaf("Uint8Array", converted([["AQI=", (text) => Uint8Array.fromBase64(text)]])),
  leaf("Temporal.PlainDate", converted([["2030-01-31", (text) => Temporal.PlainDate.from(text)]])),
];

/** Builds both sides of a sample from samples of the parts. */
const build = (parts, make) =>
  parts.map((made) => ({
    wire: make((part) => part.wire, made, {}),
    value: make((part) => part.value, made, { undeclared: leak }),
  }));

const list = (item, constraints) =>
  build(fc.array(item.sample, constraints), (side, items) => items.map(side));

const entries = (item) =>
  fc.uniqueArray(fc.tuple(fc.constantFrom("k", "l", "__proto__"), item.sample), {
    selector: ([key]) => key,
    maxLength: 2,
  });

function object(fields, allOptional = false) {
  const samples = fields.map(({ type, optional }) =>
    optional || allOptional ? fc.option(type.sample, { nil: undefined, freq: 3 }) : type.sample,
  );
  return {
    source: `{ ${fields.map(({ key, type, optional }) => `"${key}"${optional ? "?" : ""}: ${type.source}`).join("; ")} }`,
    sample: build(fc.tuple(...samples), (side, made, extra) => ({
      ...Object.fromEntries(
        made.flatMap((part, at) => (part ? [[fields[at].key, side(part)]] : [])),
      ),
      // With no declared field at all, it would rightly pass for a record in the same union.
      ...(made.some(Boolean) && extra),
    })),
  };
}

const union = (members) => ({
  source: members.map(({ source }) => `(${source})`).join(" | "),
  sample: fc.oneof(...members.map(({ sample }) => sample)),
});

export function types(depth) {
  if (depth === 0) return fc.constantFrom(...leaves);
  const inner = fc.oneof(types(0), types(depth - 1), types(depth - 1));
  const field = fc.record({
    key: fc.constantFrom("a", "b", "c", "$ref", "x y"),
    type: inner,
    optional: fc.boolean(),
  });
  const fields = fc.uniqueArray(field, { selector: ({ key }) => key, minLength: 1, maxLength: 3 });
  const tagged = (each, at) =>
    object([{ key: "kind", type: leaf(`"k${at}"`, same(fc.constant(`k${at}`))) }, ...each]);
  const wrap = (source, sample) =>
    inner.map((type) => ({ source: source(type.source), sample: sample(type) }));
  return fc.oneof(
    { weight: 3, arbitrary: fields.map((each) => object(each)) },
    { weight: 3, arbitrary: fc.array(inner, { minLength: 2, maxLength: 3 }).map(union) },
    fc.array(fields, { minLength: 2, maxLength: 3 }).map((all) => union(all.map(tagged))),
    fc
      .array(fields, { minLength: 2, maxLength: 3 })
      .map((all) => union(all.map((each) => object(each)))),
    fields.map((each) => ({
      source: `Partial<${object(each).source}>`,
      sample: object(each, true).sample,
    })),
    fields.map((each) => ({
      ...object(each),
      source: each.map((one) => object([one]).source).join(" & "),
    })),
    wrap(
      (item) => `(${item})[]`,
      (item) => list(item, { maxLength: 2 }),
    ),
    wrap(
      (item) => `t.Few<${item}>`,
      (item) => list(item, { minLength: 1, maxLength: 2 }),
    ),
    wrap(
      (item) => `Set<${item}>`,
      (item) =>
        list(item, { maxLength: 1 }).map(({ wire, value }) => ({ wire, value: new Set(value) })),
    ),
    wrap(
      (item) => `[${item}, (${item})?, ...(${item})[]]`,
      (item) => list(item, { minLength: 1, maxLength: 3 }),
    ),
    fc.tuple(inner, inner).map(([a, b]) => ({
      source: `readonly [${a.source}, ${b.source}]`,
      sample: build(fc.tuple(a.sample, b.sample), (side, items) => items.map(side)),
    })),
    wrap(
      (item) => `Record<string, ${item}>`,
      (item) =>
        build(entries(item), (side, made) =>
          Object.fromEntries(made.map(([key, part]) => [key, side(part)])),
        ),
    ),
    wrap(
      (item) => `Map<string, ${item}>`,
      (item) =>
        entries(item).map((made) => ({
          wire: Object.fromEntries(made.map(([key, part]) => [key, part.wire])),
          value: new Map(made.map(([key, part]) => [key, part.value])),
        })),
    ),
    wrap(
      (item) => `t.Box<${item}>`,
      (item) => build(item.sample, (side, part, extra) => ({ item: side(part), ...extra })),
    ),
    wrap(
      (item) => `t.Chain<${item}>`,
      (item) =>
        build(item.sample, (side, part, extra) => ({
          head: side(part),
          tail: { head: side(part), ...extra },
        })),
    ),
    wrap(
      (item) => `t.Nested<${item}>`,
      (item) => build(item.sample, (side, part, extra) => [[{ leaf: side(part), ...extra }], []]),
    ),
  );
}

const strays = [
  null,
  0,
  1.5,
  10,
  "",
  "7",
  "ON",
  "true",
  "a@b",
  "2030-02-30",
  "http://a b",
  true,
  [],
  [null],
  {},
  { kind: "k1" },
];

/** Values that differ from this one in one place. Some are still valid. */
export function mutations(wire) {
  const here = [...strays, JSON.stringify(wire)];
  if (typeof wire !== "object" || wire === null) return here;
  const keys = Object.keys(wire);
  if (Array.isArray(wire)) {
    return [
      ...here,
      wire.slice(1),
      [...wire, ...wire],
      ...keys.flatMap((at) => mutations(wire[at]).map((other) => wire.with(at, other))),
    ];
  }
  const without = (key) =>
    Object.fromEntries(Object.entries(wire).filter(([other]) => other !== key));
  return [
    ...here,
    ...keys.flatMap((key) => [
      without(key),
      ...mutations(wire[key]).map((other) => ({ ...wire, [key]: other })),
    ]),
  ];
}
