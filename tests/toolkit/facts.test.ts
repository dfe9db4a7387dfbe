// What a type says only in its description, read back from real manifests.
import { beforeAll, expect, test } from "vitest";
import { compareSchemas } from "../../src/cli/diff/schemas.ts";
import { hasOwnWords } from "../../src/cli/project/facts.ts";
import { builtins } from "../../src/runtime/codecs/builtins.ts";
import { buildProject } from "../support/project.ts";
import { readJson } from "./support.ts";

const edits = [
  ["1 | 2 | 3", "1 | 2", "breaking"],
  ["1 | 2", "1 | 2 | -0.5", "safe"],
  ["1 | 2", "number", "safe"],
  ["Three | null", "Two | null", "breaking"],
  ['1 | "a" | true', '1 | "a"', "breaking"],
  ["boolean", "true", "breaking"],
  ["[string, number]", "[number, string]", "breaking"],
  ["[x: number, y: number]", "[a: number, b: number]", "safe"],
  ["bigint", "Uint8Array", "breaking"],
  ["Uint8Array", "string", "safe"],
  ["Short", "string", "safe"],
  ['Map<"a" | "b", number>', 'Map<"a", number>', "breaking"],
  ['Map<"a", number>', "Map<string, number>", "safe"],
  ['["a: x"]', '["b: x"]', "breaking"],
];

/** Each narrows an input, and so widens an output when read backwards. */
const narrowings = [
  ["number", "10 | 20"],
  ["Whole", "10 | 20"],
  ["10 | 20 | 30", "10 | 20"],
  ["10 | 20 | 30 | null", "10 | 20 | null"],
  ["boolean", "true"],
  ["[string, number]", "[number, string]"],
  ["string", "bigint"],
  ["bigint", "Uint8Array"],
  ["Labelled", "LabelledLess"],
];

const imitations = [
  "Size (one of 10, 20)",
  "One of 10, 20",
  "One of 10 = small, 20 = large",
  "Size (one of 10 = small, 20 = large, 30 = huge)",
  "Size (one of 10, 20, 30",
  "Flag (always true)",
  "Always true",
  "Pair (in order: [number, string])",
  "In order: [a]; default first",
  `Id (${builtins.bigint.text})`,
  `Id (${builtins.bigint.text}), or not`,
];

const imitating = narrowings.flatMap(([was, is], row) =>
  imitations.map(
    (words, column) =>
      `/** @tool read */ export function like${row}x${column}(/** ${words} */ was: ${was}, /** ${words} */ is: ${is}): void {}`,
  ),
);

const source = `
enum Two { /** The first, of 2. */ A, B }
enum Three { /** The first, of 2. */ A, B, C }
/** @maxLength 5 */ type Short = string;
type Tree = [string, Tree[]];
type Turned = [Turned[], string];
/** @tool read */ export function tree(a: Tree): void {}
/** @tool read */ export function turned(a: Turned): void {}
/** @integer */ type Whole = number;
enum Labelled { /** Unlike the next, 1, or any other. */ A, B, C }
enum LabelledLess { /** Unlike the next, 1, or any other. */ A, C = 2 }
${imitating.join("\n")}
${edits
  .map(
    ([was, is], index) =>
      `/** @tool read */ export function edit${index}(was: ${was}, /** Words. */ is: ${is}, /** Words. */ told: ${was}): void {}`,
  )
  .join("\n")}
/** @tool read */ export function defaults(was = 10, is = 1000): void {}
/** @tool read */ export function prose(/** Kind (one of 1, 2) */ was: 1 | 2, /** Kind (one of 1, 2, 3) */ is: 1 | 2 | 3): void {}`;

let schemas;
let tools;
beforeAll(async () => {
  const { out } = await buildProject({ "src/a.ts": source });
  schemas = new Map(readJson(out, "manifest.json").tools.map((it) => [it.name, it.inputSchema]));
  tools = new Map(schemas.entries().map(([name, { properties }]) => [name, properties]));
});

test.each(edits.map((edit, index) => [...edit, index]))(
  "%s to %s is %s",
  (_, __, severity, index) => {
    const { was, is, told } = tools.get(`edit${index}`);
    for (const before of [was, told]) {
      const isBreaking = compareSchemas(before, is, "input").some((it) => it.severity !== "safe");
      expect(isBreaking ? "breaking" : "safe").toBe(severity);
    }
    expect([was, is, told].map(hasOwnWords)).toEqual([false, true, true]);
  },
);

test("a default is no description", () => {
  expect(hasOwnWords(tools.get("defaults").was)).toBe(false);
});

/** Compares two values as fields, as `diff` meets them. */
function compareFields(before, after, direction) {
  const [old, current] = [before, after].map((a) => ({ type: "object", properties: { a } }));
  return compareSchemas(old, current, direction);
}

test.each(narrowings.map((edit, row) => [...edit, row]))(
  "no description hides the change from %s to %s",
  (_, __, row) => {
    const missed = imitations.filter((_words, column) => {
      const { was, is } = tools.get(`like${row}x${column}`);
      return [compareFields(was, is, "input"), compareFields(is, was, "output")].some((found) =>
        found.every(({ severity }) => severity === "safe"),
      );
    });
    expect(missed).toEqual([]);
  },
);

test("a description that lists an argument's values raises no alarm as they grow", () => {
  const { was, is } = tools.get("prose");
  expect(compareFields(was, is, "input").map((it) => it.severity)).toEqual(["safe", "safe"]);
});

test("a new default is named", () => {
  const { was, is } = tools.get("defaults");
  expect(compareFields(was, is, "input")).toEqual([
    { severity: "safe", message: "argument `a`: default changed from 10 to 1000" },
  ]);
});

test("a tuple in $defs has its positions too", () => {
  const found = compareSchemas(schemas.get("tree"), schemas.get("turned"), "input");
  expect(found.map((it) => it.severity)).toContain("breaking");
});
