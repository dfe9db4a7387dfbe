// What a type says and its schema cannot, as `diff` and `quality` find it in real manifests.
import { beforeAll, describe, expect, test } from "vitest";
import { compareManifests, emptySurface } from "../../src/cli/diff/manifests.ts";
import { checkDescriptions } from "../../src/cli/quality/surface.ts";
import { builtins } from "../../src/runtime/codecs/builtins.ts";
import { compileFiles } from "../compiler/support.ts";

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
  ["Tree", "Turned", "breaking"],
];

/** The descriptions of these were no help, or could only say that something had changed. */
const finerEdits = [
  ["[{ x: 1 }, { y: 1 }]", "[{ y: 1 }, { x: 1 }]", "breaking"],
  ["[bigint, string]", "[string, bigint]", "breaking"],
  ["[1 | null, string]", "[1 | 2 | null, string]", "safe"],
  ["[string, number?]", "[string, number]", "breaking"],
  ["[string, ...number[]]", "[number, ...string[]]", "breaking"],
  ['Map<"a", number>', 'Map<"a" | "b", number>', "safe"],
  ["Map<string, number>", "Map<Short, number>", "breaking"],
  ["Record<string, number>", "Record<number, number>", "breaking"],
  ['{ "a/b~": 1 | 2 }', '{ "a/b~": 1 }', "breaking"],
  ["Lower", "LowerA", "breaking"],
  ["LowerA", "Lower", "safe"],
  ["Date", "Temporal.Instant", "safe"],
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

const declarations = `
enum Two { /** The first, of 2. */ A, B }
enum Three { /** The first, of 2. */ A, B, C }
/** @maxLength 5 */ type Short = string;
/** @pattern ^[a-z]+$ */ type Lower = string;
/** @pattern ^a */ type LowerA = Lower;
type Tree = [string, Tree[]];
type Turned = [Turned[], string];
/** @integer */ type Whole = number;
enum Labelled { /** Unlike the next, 1, or any other. */ A, B, C }
enum LabelledLess { /** Unlike the next, 1, or any other. */ A, C = 2 }`;

const field = (type, words = "") => `${words && `/** ${words} */ `}a: ${type}`;

const fields = new Set([
  ...[...edits, ...finerEdits].flatMap(([was, is]) =>
    [was, is].flatMap((type) => ["", "Words.", "Others (new)."].map((it) => field(type, it))),
  ),
  ...narrowings.flat().flatMap((type) => imitations.map((words) => field(type, words))),
  field("boolean", "On (always true)"),
  field("true", "On"),
  field("number", "@default 10"),
  field("number", "@default 1000"),
]);

/** For each field, a tool that takes it and gives it. */
let tools;
beforeAll(() => {
  const functions = [...fields].map(
    (text, index) =>
      `interface T${index} {\n${text} }\n/** Does it. @tool read */ export function f${index}(it: T${index}): T${index} { return it; }`,
  );
  const { server, report } = compileFiles({ "a.ts": [declarations, ...functions].join("\n") });
  if (!server) throw new Error(report);
  const stored = JSON.parse(JSON.stringify(server.manifest));
  const named = (tool) => ({ ...stored, tools: [{ ...tool, name: "f", source: "a.ts#f" }] });
  const byName = new Map(stored.tools.map((tool) => [tool.name, named(tool)]));
  tools = new Map([...fields].map((text, index) => [text, byName.get(`f${index}`)]));
});

const toolWith = (type, words) => tools.get(field(type, words));

function changesTo(place, before, after) {
  return compareManifests(before, after).filter(({ message }) => message.startsWith(place));
}

function verdictOn(...parameters) {
  return changesTo(...parameters).every((it) => it.severity === "safe") ? "safe" : "breaking";
}

test.each([...edits, ...finerEdits])("an argument from %s to %s is %s", (was, is, verdict) => {
  for (const words of ["", "Words."]) {
    expect(verdictOn("argument", toolWith(was, words), toolWith(is, "Words."))).toBe(verdict);
  }
});

test.each(narrowings)("no description hides a change from %s to %s, or feigns one", (was, is) => {
  for (const words of imitations) {
    const [wide, narrow] = [toolWith(was, words), toolWith(is, words)];
    expect({
      words,
      narrowed: verdictOn("argument", wide, narrow),
      widened: verdictOn("result", narrow, wide),
      reworded: verdictOn("argument", narrow, toolWith(is, imitations[0])),
    }).toEqual({ words, narrowed: "breaking", widened: "breaking", reworded: "safe" });
  }
});

test("a type that narrows is seen where its schema stays the same to the letter", () => {
  const [before, after] = [toolWith("boolean", "On (always true)"), toolWith("true", "On")];
  expect(after.tools[0].inputSchema).toEqual(before.tools[0].inputSchema);
  expect(verdictOn("argument", before, after)).toBe("breaking");
});

test("a new default is named", () => {
  const [before, after] = ["10", "1000"].map((it) => toolWith("number", `@default ${it}`));
  expect(changesTo("argument", before, after)).toMatchObject([
    { severity: "safe", message: "argument `a`: default changed from 10 to 1000" },
  ]);
});

test("only a person's words count as an argument's description", () => {
  const warned = [...tools].filter(([, manifest]) => checkDescriptions({ manifest }).some(Boolean));
  const bare = [...fields].filter((text) => !/^\/\*\* [^@]/.test(text));
  expect(warned.map(([text]) => text)).toEqual(bare);
});

describe("against a manifest of format 1", () => {
  const older = ({ tools: [tool] }) => ({
    ...emptySurface,
    format: 1,
    tools: [{ ...tool, facts: undefined, undescribed: undefined }],
  });

  test("the same sources are no change", () => {
    expect([...tools.values()].flatMap((it) => compareManifests(older(it), it))).toEqual([]);
  });

  test.each(edits)("new words for %s are safe", (type) => {
    for (const words of ["", "Words."]) {
      expect(verdictOn("", older(toolWith(type, words)), toolWith(type, "Others (new)."))).toBe(
        "safe",
      );
    }
  });

  test.each(edits.filter(([, , verdict]) => verdict === "breaking"))(
    "%s to %s is not missed",
    (was, is) => {
      for (const words of ["", "Words."]) {
        expect(verdictOn("argument", older(toolWith(was, words)), toolWith(is))).toBe("breaking");
      }
    },
  );
});
