import { Ajv } from "ajv";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareManifests, emptySurface } from "../../src/cli/diff/manifests.ts";
import { compareSchemas } from "../../src/cli/diff/schemas.ts";

const string = { type: "string" };
const number = { type: "number" };
const oneOf = (...values) => ({ type: "string", enum: values });
const union = (...anyOf) => ({ anyOf });
const list = (items) => ({ type: "array", items });
const record = (values) => ({ type: "object", additionalProperties: values });
const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});
const words = (changes) => changes.map(({ severity, message }) => `${severity}: ${message}`);
const compare = (before, after, direction) =>
  words(compareSchemas(object({ a: before }), object({ a: after }), direction));

describe("schemas", () => {
  const circle = object({ kind: oneOf("circle"), radius: number });
  const square = object({ kind: oneOf("square"), side: number });

  test.each([
    [oneOf("x", "y"), oneOf("x"), 'breaking: argument `a` no longer accepts "y"'],
    [oneOf("x"), string, "safe: argument `a` now accepts a string"],
    [string, union(string, { type: "null" }), "safe: argument `a` now accepts null"],
    [
      number,
      { type: "integer" },
      'breaking: argument `a`: type changed from "number" to "integer"',
    ],
    [number, { ...number, minimum: 1 }, "breaking: argument `a`: minimum is now 1"],
    [
      { ...number, maximum: 5 },
      { ...number, maximum: 9 },
      "safe: argument `a`: maximum changed from 5 to 9",
    ],
    [object({ b: string }), object({}), "breaking: argument `a.b` was removed"],
    [object({}), object({ b: string }), "breaking: argument `a.b` is new, and required"],
    [object({}), object({ b: string }, []), "safe: argument `a.b` is new"],
    [object({ b: string }, []), object({ b: string }), "breaking: argument `a.b` is now required"],
    [
      list(union(circle, square)),
      list(square),
      'breaking: argument `a[]` no longer accepts an object with kind "circle"',
    ],
  ])("input %#", (before, after, expected) => {
    expect(compare(before, after, "input")).toEqual([expected]);
  });

  test.each([
    [object({}), object({ b: string }, []), "exposure: result field `a.b` now leaves the server"],
    [object({ b: string }), object({}), "breaking: result field `a.b` was removed"],
    [
      object({ b: string }),
      object({ b: string }, []),
      "breaking: result field `a.b` is now optional",
    ],
    [oneOf("x"), oneOf("x", "y"), 'breaking: result field `a` may now be "y"'],
    [oneOf("x", "y"), oneOf("x"), 'safe: result field `a` is no longer "y"'],
    [string, union(string, { type: "null" }), "breaking: result field `a` may now be null"],
    [circle, {}, "exposure: result field `a` may now be any value"],
    [
      record(object({})),
      record(object({ b: string })),
      "exposure: result field `a.*.b` now leaves the server",
    ],
    [
      circle,
      union(circle, square),
      'exposure: result field `a` may now be an object with kind "square"',
    ],
    [
      union(circle, square),
      union(square, object({ ...circle.properties, side: number })),
      "exposure: result field `a.side` now leaves the server",
    ],
    [
      object({}),
      object({ constructor: string }),
      "exposure: result field `a.constructor` now leaves the server",
    ],
  ])("output %#", (before, after, expected) => {
    expect(compare(before, after, "output")).toEqual([expected]);
  });

  test("follows a recursive type, whatever its name", () => {
    const tree = (name, more) => ({
      ...object({ root: { $ref: `#/$defs/${name}` } }),
      $defs: { [name]: object({ children: list({ $ref: `#/$defs/${name}` }), ...more }) },
    });
    expect(compareSchemas(tree("Node"), tree("Tree"), "output")).toEqual([]);
    expect(words(compareSchemas(tree("Node"), tree("Tree", { owner: string }), "output"))).toEqual([
      "exposure: result field `root.owner` now leaves the server",
    ]);
  });

  test("compares a type that is shared at 40 levels once", () => {
    const nested = (leaf) => {
      const level = (index) => ({ $ref: `#/$defs/L${index}` });
      const levels = Array.from({ length: 40 }, (_, index) => [
        `L${index}`,
        object({ left: level(index + 1), right: level(index + 1) }),
      ]);
      return { ...object({ a: level(0) }), $defs: { ...Object.fromEntries(levels), L40: leaf } };
    };
    expect(
      compareSchemas(nested(object({})), nested(object({ b: string })), "output"),
    ).toHaveLength(1);
  });

  test("calls a change safe only if Ajv agrees on every value", async () => {
    const { schema } = fc.letrec((tie) => ({
      schema: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(string, number, { type: "integer" }, { ...number, minimum: 1 }, {}),
        fc.constantFrom(oneOf("x"), oneOf("x", "yy"), { ...string, minLength: 2 }),
        tie("schema").map(list),
        tie("schema").map(record),
        fc.tuple(tie("schema"), tie("schema")).map((members) => union(...members)),
        fc
          .tuple(fc.dictionary(fc.constantFrom("p", "q"), tie("schema")), fc.boolean())
          .map(([fields, isRequired]) => object({ ...fields }, isRequired ? undefined : [])),
      ),
    }));
    const leaves = ["x", "yy", "z", 0, 1, 1.5, null, [], {}];
    const wrap = (values) => values.flatMap((it) => [[it], { p: it }, { q: it }, { p: it, q: it }]);
    const values = [...leaves, ...wrap(leaves), ...wrap(wrap(leaves))];
    // The decoder refuses, and the encoder drops, a key that an object does not declare.
    const close = (_, it) => (it?.properties ? { ...it, additionalProperties: false } : it);
    const ajv = new Ajv({ strict: false, meta: false, validateSchema: false });
    const valuesOf = (it) => {
      const fits = ajv.compile(JSON.parse(JSON.stringify(it), close));
      return values.filter((value) => fits(value));
    };

    const schemas = await fc.sample(schema, { seed: 7, numRuns: 120 });
    const fitting = schemas.map((it) => new Set(valuesOf(it)));
    const isSafe = (...args) => compare(...args).every((line) => line.startsWith("safe"));
    let safePairs = 0;
    for (const [i, before] of schemas.entries()) {
      expect(compare(before, structuredClone(before), "input")).toEqual([]);
      for (const [j, after] of schemas.entries()) {
        const [input, output] = [isSafe(before, after, "input"), isSafe(before, after, "output")];
        const isWrong =
          (input && !fitting[i].isSubsetOf(fitting[j])) ||
          (output && !fitting[j].isSubsetOf(fitting[i]));
        expect(isWrong && JSON.stringify({ before, after, input, output })).toBe(false);
        safePairs += Number(input);
      }
    }
    expect(safePairs).toBeGreaterThan(500);
  });
});

describe("manifests", () => {
  const operation = {
    name: "drop",
    source: "src/a.ts#A.drop",
    mode: "write",
    scopes: ["admin"],
    confirm: "Sure?",
    inputSchema: object({}),
    returns: "nothing",
  };
  const surface = emptySurface;
  const changed = (kind, before, after) =>
    words(compareManifests({ ...surface, [kind]: before }, { ...surface, [kind]: after }));

  test.each([
    [{ mode: "read" }, "exposure: mode changed from write to read"],
    [{ mode: "execute" }, "breaking: mode changed from write to execute"],
    [{ scopes: [] }, "exposure: no longer needs the scope `admin`"],
    [{ scopes: ["admin", "root"] }, "breaking: now needs the scope `root`"],
    [{ confirm: undefined }, "exposure: no longer asks for confirmation"],
    [{ reveals: ["apiKey"] }, "exposure: now reveals `apiKey`"],
    [{ returns: "text" }, "exposure: its result changed from nothing to text"],
    [{ task: "required" }, 'breaking: task is now "required"'],
    [{ timeout: "5s" }, 'safe: timeout is now "5s"'],
    [{ description: "Drops it." }, "safe: has a new description"],
  ])("a tool given %j", (edit, expected) => {
    expect(changed("tools", [operation], [{ ...operation, ...edit }])).toEqual([expected]);
  });

  test("tools that come and go", () => {
    expect(changed("tools", [], [operation])).toEqual(["exposure: is new, in mode write"]);
    expect(changed("tools", [], [{ ...operation, mode: "read" }])).toEqual(["safe: is new"]);
    expect(changed("tools", [operation], [])).toEqual(["breaking: was removed"]);
  });

  test("resources, prompts and variables", () => {
    const resource = { ...operation, mode: undefined, uri: "a://x" };
    expect(changed("resources", [resource], [{ ...resource, uri: "a://y", scopes: [] }])).toEqual([
      "exposure: no longer needs the scope `admin`",
      'breaking: uri changed from "a://x" to "a://y"',
    ]);
    const prompt = { ...operation, mode: undefined };
    expect(
      changed("prompts", [prompt], [{ ...prompt, inputSchema: object({ a: string }) }]),
    ).toEqual(["breaking: argument `a` is new, and required"]);
    const variable = { name: "KEY", required: true, secret: true, schema: string };
    expect(changed("variables", [], [variable])).toEqual(["breaking: must now be set"]);
  });
});
