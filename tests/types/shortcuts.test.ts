// The fast path's ways to decode and to encode give what the plain ways give.
import { inspect } from "node:util";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as d from "../../src/runtime/codecs/decode.ts";
import { nestsWithin } from "../../src/runtime/codecs/depth.ts";
import * as e from "../../src/runtime/codecs/encode.ts";
import { misfit } from "../../src/runtime/codecs/misfit.ts";
import {
  decodeInPlace,
  decodeValue,
  encodeValue,
  fitsAsSent,
} from "../../src/runtime/codecs/run.ts";
import { mutations } from "./arbitrary-types.ts";

const leaves = [
  [d.string(), "a"],
  [d.number(), 1.5],
  [d.boolean(), true],
  [d.integer({ minimum: 1 }), 7],
  [d.oneOf(["a", "ON"]), "a"],
  [d.absent(), null],
  [d.bigint(), "7"],
  [d.json(), { deep: [[1]] }],
].map(([decoder, wire]) => ({ decoder, wire }));

const slots = [
  ({ decoder }) => decoder,
  ({ decoder }) => decoder,
  ({ decoder }) => d.optional(decoder),
  ({ decoder }) => d.orUndefined(decoder),
  ({ decoder, wire }) => d.withDefault(decoder, wire),
];
const hiddenSlots = [() => d.hidden(), ({ decoder, wire }) => d.fixed(decoder, wire)];

/** Decoders, each with JSON that it takes. */
function samples(depth) {
  if (depth === 0) return fc.constantFrom(...leaves);
  const inner = fc.oneof(samples(0), samples(depth - 1));
  const field = fc.record({
    key: fc.constantFrom("a", "b", "c", "d", "e", "1", "constructor", "__proto__"),
    part: inner,
    slot: fc.constantFrom(...slots, ...hiddenSlots),
  });
  const object = fc
    .tuple(fc.uniqueArray(field, { selector: ({ key }) => key, maxLength: 4 }), fc.boolean())
    .map(([fields, isReversed]) => {
      const sent = fields.filter(({ slot }) => !hiddenSlots.includes(slot));
      return {
        decoder: d.object(Object.fromEntries(fields.map((it) => [it.key, it.slot(it.part)]))),
        wire: Object.fromEntries(
          (isReversed ? sent.toReversed() : sent).map((it) => [it.key, it.part.wire]),
        ),
      };
    });
  const wrap = (make, hold) =>
    inner.map(({ decoder, wire }) => ({ decoder: make(decoder), wire: hold(wire) }));
  return fc.oneof(
    { weight: 6, arbitrary: object },
    wrap(d.array, (wire) => [wire, wire]),
    wrap(d.set, (wire) => [wire]),
    wrap(d.record, (wire) => ({ k: wire, ["__proto__"]: wire })),
    wrap(d.map, (wire) => ({ k: wire })),
    fc.tuple(object, inner).map((both) => ({
      decoder: d.union(both.map(({ decoder }) => decoder)),
      wire: both[1].wire,
    })),
  );
}

/** Unlike `toEqual`, this tells the order of keys. */
const shown = (value) => inspect(value, { depth: null, breakLength: Infinity });

describe("decoding in place", () => {
  test("takes what fits as sent and is not too deep, gives the same value, and changes nothing", async () => {
    const faults = [];
    for (const { decoder, wire } of await fc.sample(samples(3), { seed: 7, numRuns: 300 })) {
      for (const [at, each] of [wire, ...mutations(wire).slice(-60)].entries()) {
        const text = JSON.stringify(each);
        const [json, maxDepth] = [JSON.parse(text), at % 3 === 2 ? 2 : 64];
        const fits = fitsAsSent(decoder, json) && nestsWithin(json, maxDepth);
        const expected = shown(fits ? decodeValue(decoder, json).value : misfit);
        const actual = shown(decodeInPlace(decoder, json, maxDepth));
        if (actual !== expected || JSON.stringify(json) !== text)
          faults.push({ text, actual, expected });
      }
    }
    expect(faults).toEqual([]);
  });

  test("copies only what holds a converted value", () => {
    const json = { rows: [{ n: 1 }], id: "1" };
    const decoder = d.object({ rows: d.array(d.object({ n: d.number() })), id: d.bigint() });
    const value = decodeInPlace(decoder, json, 64);
    expect(value).toEqual({ rows: [{ n: 1 }], id: 1n });
    expect(value.rows).toBe(json.rows);
  });

  test("takes no value from a key named __proto__", () => {
    const decoder = d.object({ role: d.hidden(), id: d.bigint(), ["__proto__"]: d.json() });
    const json = JSON.parse('{ "id": "1", "__proto__": { "role": "admin" } }');
    expect(decodeInPlace(decoder, json, 64).role).toBeUndefined();
  });

  test("reads nothing twice where a key comes late", () => {
    let reads = 0;
    const counted = { read: (input) => (reads++, input), expected: () => "" };
    const chain = d.object({ next: d.optional(d.lazy(() => chain)), a: counted, b: counted });
    let json = { b: 1, a: 1 };
    for (let level = 1; level < 20; level++) json = { next: json, b: 1, a: 1 };
    expect(decodeInPlace(chain, json, 64)).toEqual(json);
    expect(reads).toBe(40);
  });
});

describe("a row that is only to be serialized", () => {
  const rows = e.array(e.object({ id: e.number(), on: e.boolean() }));
  const sent = (value) => JSON.stringify(encodeValue(rows, value, 64, true).value);
  const row = () => ({ id: 1, on: true });
  const secret = { pin: "1234" };

  test.each([
    ["another key", { ...row(), secret }],
    ["another order", { on: true, id: 1 }],
    ["a database's boolean", { id: 1, on: 1 }],
    ["inherited keys", Object.create(row())],
    ["a toJSON of its own", Object.defineProperty(row(), "toJSON", { value: () => secret })],
    [
      "an inherited toJSON",
      Object.setPrototypeOf(
        row(),
        class {
          toJSON() {
            return secret;
          }
        }.prototype,
      ),
    ],
    [
      "a getter that is not declared",
      {
        ...row(),
        get lazy() {
          throw new Error("It ran.");
        },
      },
    ],
  ])("leaves as declared when it has %s", (_, value) => {
    expect(sent([value])).toBe('[{"id":1,"on":true}]');
  });

  test("leaves as it was checked, whatever a getter gives later", () => {
    const answers = [secret, 1];
    expect(
      sent([
        {
          get id() {
            return answers.pop();
          },
          on: true,
        },
      ]),
    ).toBe('[{"id":1,"on":true}]');
  });

  test("leaves as it was checked, whatever is done to it later", () => {
    const first = row();
    const second = {
      get id() {
        return Object.assign(first, { secret }).id;
      },
      on: true,
    };
    expect(sent([first, second])).toBe('[{"id":1,"on":true},{"id":1,"on":true}]');
  });

  test.each([[{ id: 1 }], [{ id: 1, on: secret }]])("is refused as %j", (value) => {
    expect(encodeValue(rows, [value], 64, true)).toEqual(encodeValue(rows, [value]));
    expect(encodeValue(rows, [value]).problems[0].path).toBe("[0].on");
  });
});

test("fields in a function are built on first use, and once", () => {
  let builds = 0;
  const decoder = d.object(() => (builds++, { n: d.number() }));
  const encoder = e.object(() => (builds++, { n: e.number() }));
  expect(builds).toBe(0);
  for (const n of [1, 2]) {
    expect(decodeValue(decoder, { n, other: 0 }).problems[0].path).toBe("other");
    expect(encodeValue(encoder, { n, other: 0 }).value).toEqual({ n });
  }
  expect(builds).toBe(2);
});
