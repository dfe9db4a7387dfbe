// What a type says only in its description, read back from real manifests.
import { beforeAll, expect, test } from "vitest";
import { compareSchemas } from "../../src/cli/diff/schemas.ts";
import { hasOwnWords } from "../../src/cli/project/facts.ts";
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
];

const source = `
enum Two { /** The first, of 2. */ A, B }
enum Three { /** The first, of 2. */ A, B, C }
/** @maxLength 5 */ type Short = string;
${edits
  .map(
    ([was, is], index) =>
      `/** @tool read */ export function edit${index}(was: ${was}, /** Words. */ is: ${is}, /** Words. */ told: ${was}): void {}`,
  )
  .join("\n")}
/** @tool read */ export function defaults(was = 10): void {}`;

let tools;
beforeAll(async () => {
  const { out } = await buildProject({ "src/a.ts": source });
  tools = new Map(
    readJson(out, "manifest.json").tools.map((it) => [it.name, it.inputSchema.properties]),
  );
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
