import { describe, expect, test } from "vitest";
import * as d from "../../src/runtime/codecs/decode.ts";
import { nearest } from "../../src/runtime/codecs/nearest.ts";
import { decodeArguments, decodeValue, describeProblems } from "../../src/runtime/codecs/run.ts";

const point = d.object({ x: d.number(), label: d.optional(d.string()) });
const figure = d.union([
  d.object({ kind: d.oneOf(["circle"]), radius: d.number({ minimum: 0 }) }),
  d.object({ kind: d.oneOf(["square"]), side: d.number() }),
]);
const refusal = (decoder, input) => describeProblems(decodeArguments(decoder, input).problems);

describe("repair", () => {
  test.each([
    ["a number in text", d.number(), "-1.50", -1.5],
    ["an exponent in text", d.integer(), "1e3", 1000],
    ["a boolean in text", d.boolean(), "False", false],
    ["an object as JSON text", point, ' {"x":"1"}', { x: 1 }],
    [
      "an array as JSON text, inside JSON text",
      d.record(d.array(d.number())),
      '{"a":"[1]"}',
      { a: [1] },
    ],
    ["a Map as JSON text", d.map(d.number()), '{"a":1}', new Map([["a", 1]])],
    ["null for an optional", point, { x: 1, label: null }, { x: 1 }],
    ["null for a default", d.object({ n: d.withDefault(d.number(), 5) }), { n: null }, { n: 5 }],
    ["another letter case", d.oneOf(["open", "closed"]), "OPEN", "open"],
    ["a numeric literal in text", d.oneOf([1, 2]), "2", 2],
    [
      "a discriminant in another case",
      figure,
      { kind: "Circle", radius: "2" },
      { kind: "circle", radius: 2 },
    ],
    [
      "a union as JSON text",
      d.nullable(figure),
      '{"kind":"square","side":1}',
      { kind: "square", side: 1 },
    ],
    ["branches that agree", d.union([d.integer(), d.number({ minimum: 0 })]), "3", 3],
    ["a safe number for a bigint", d.bigint(), 12, 12n],
    [
      "a URL that is not yet escaped",
      d.url(),
      "https://example.com/é",
      new URL("https://example.com/%C3%A9"),
    ],
  ])("reads %s", (_, decoder, input, value) => {
    expect(decodeValue(decoder, input)).toStrictEqual({ ok: true, value });
  });

  test.each([
    ["text that a later branch takes", d.union([d.number(), d.string()]), "3"],
    ["JSON text that a branch takes", d.union([d.array(d.number()), d.string()]), "[1]"],
    [
      "an object that a later branch takes",
      d.union([d.object({ a: d.number() }), d.object({ a: d.string() })]),
      { a: "1" },
    ],
    [
      "null for an optional that can be null",
      d.object({ a: d.optional(d.nullable(d.string())) }),
      { a: null },
    ],
    ["the case of a value that fits", d.oneOf(["a", "A"]), "A"],
  ])("leaves alone %s, even beside a value that needs repair", (_, decoder, input) => {
    const both = d.object({ broken: d.number(), sound: decoder });
    expect(decodeValue(both, { broken: "1", sound: input }).value).toEqual({
      broken: 1,
      sound: input,
    });
  });

  test.each([
    ["digits that a number cannot hold", d.number(), "12345678901234567891"],
    ["an integer whose digits are lost", d.integer(), 2 ** 53],
    ["a leading zero", d.number(), "007"],
    ["a case with two readings", d.oneOf(["ab", "AB"]), "Ab"],
    ["a number for a string", d.string(), 3],
    ["one item for an array", d.array(d.string()), "a"],
    ["null for what is required", point, { x: null }],
    ["duplicates that repair would make", d.set(d.number()), [1, "1"]],
    ["a host's key below the root", d.array(point), [{ x: 1, toolCallId: "a" }]],
    ["JSON text that nests too deep", d.array(d.json()), "[".repeat(100_000) + "]".repeat(100_000)],
  ])("refuses %s", (_, decoder, input) => {
    expect(decodeValue(decoder, input).ok).toBe(false);
  });

  test("refuses a repair that has two readings", () => {
    const either = d.union([
      d.object({ a: d.number(), b: d.string() }),
      d.object({ a: d.string(), b: d.number() }),
    ]);
    expect(decodeValue(either, { a: "1", b: "2" }).ok).toBe(false);
  });

  test("takes missing arguments, and drops a host's keys unless they are declared", () => {
    expect(decodeArguments(d.object({}), undefined).value).toEqual({});
    expect(
      decodeArguments(point, { x: 1, wait_for_previous: true, toolCallId: "a" }).value,
    ).toEqual({ x: 1 });
    expect(
      decodeArguments(d.object({ toolCallId: d.string() }), { toolCallId: "a" }).value,
    ).toEqual({ toolCallId: "a" });
  });

  test("makes a default afresh for each call", () => {
    const decoder = d.object({ tags: d.withDefault(d.json(), []) });
    decodeArguments(decoder, {}).value.tags.push("stale");
    expect(decodeArguments(decoder, {}).value).toEqual({ tags: [] });
  });
});

describe("a refusal", () => {
  test("gives each path, what was expected and what came", () => {
    const search = d.object({
      query: d.string({ minLength: 1 }),
      limit: d.optional(d.integer({ minimum: 1, maximum: 50 })),
      state: d.oneOf(["open", "closed", "all"]),
      shapes: d.array(figure),
      since: d.date(),
    });
    const shapes = [{ kind: "oval" }, { kind: "circle", radius: -1 }];
    expect(
      refusal(search, { qeury: "a", limit: 0, state: "opne", shapes, since: "2030-01-31" }).split(
        "\n",
      ),
    ).toEqual([
      "query: expected a string (at least 1 character), received nothing",
      "limit: expected an integer (1 to 50), received 0",
      'state: expected one of "open", "closed", "all", received "opne" (did you mean "open"?)',
      'shapes[0].kind: expected one of "circle", "square", received "oval"',
      "shapes[1].radius: expected a number (at least 0), received -1",
      'since: expected a date-time with an offset, such as 2030-01-31T09:30:00Z, received "2030-01-31"',
      'qeury: expected no such key (did you mean "query"?), received "a"',
    ]);
  });

  test("explains the branch that was most likely meant", () => {
    const contact = d.union([
      d.object({ phone: d.string() }),
      d.object({ email: d.string(), name: d.string() }),
    ]);
    expect(refusal(contact, { email: "a" })).toBe("name: expected a string, received nothing");
    expect(refusal(contact, { fax: 1 })).toBe(
      "expected an object { phone } or an object { email, name }, received an object",
    );
  });

  test("never suggests a hidden key", () => {
    expect(
      refusal(d.object({ role: d.hidden(), name: d.optional(d.string()) }), { role: "admin" }),
    ).toBe('role: expected no such key (the keys are name), received "admin"');
  });

  test("stops at 20 problems, and quotes little", () => {
    const lines = refusal(d.object({ all: d.array(d.number()) }), {
      all: Array(100_000).fill("x".repeat(5000)),
    }).split("\n");
    expect(lines).toHaveLength(21);
    expect(lines[0].length).toBeLessThan(150);
  });
});

test("nested unions are decoded in linear time", () => {
  let reads = 0;
  const counted = { read: (input) => (reads++, input), expected: () => "" };
  const branch = (key) =>
    d.object({ n: counted, next: d.optional(d.lazy(() => chain)), [key]: d.number() });
  const chain = d.union([branch("a"), branch("b"), branch("c")]);
  for (const [last, ok] of [
    [1, true],
    ["1", true],
    ["x", false],
  ]) {
    let input = { n: 0, c: last };
    for (let level = 0; level < 60; level++) input = { n: 0, next: input, c: 1 };
    reads = 0;
    expect(decodeValue(chain, input).ok).toBe(ok);
    expect(reads).toBeLessThan(61 * 16);
  }
});

test.each([
  ["max_items", "maxItems"],
  ["lmit", "limit"],
  ["x", undefined],
  ["colour", undefined],
])("the nearest name to %s is %s", (name, meant) => {
  expect(nearest(name, ["limit", "maxItems", "y"])).toBe(meant);
});
