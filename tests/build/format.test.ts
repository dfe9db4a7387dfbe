import * as fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { formatFile } from "../../src/build/format/format.ts";

const text = fc.oneof(
  fc.string(),
  fc.string({ unit: "grapheme" }),
  fc.constantFrom("票据", "a, b", "[", '"],', "\\", "x".repeat(30)),
);
const scalar = fc.oneof(text, fc.integer(), fc.double({ noNaN: true }), fc.boolean());
const { schema } = fc.letrec((tie) => ({
  schema: fc.dictionary(
    text,
    fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(text),
      fc.array(scalar),
      tie("schema"),
      fc.array(tie("schema"), { maxLength: 2 }),
    ),
    { maxKeys: 3 },
  ),
}));
const options = fc.record(
  {
    printWidth: fc.integer({ min: 20, max: 120 }),
    tabWidth: fc.integer({ min: 0, max: 12 }),
    useTabs: fc.boolean(),
    singleQuote: fc.boolean(),
    bracketSpacing: fc.boolean(),
    quoteProps: fc.constantFrom("as-needed", "preserve"),
    objectWrap: fc.constantFrom("preserve", "preserve", "preserve", "collapse"),
    endOfLine: fc.constantFrom("lf", "lf", "auto", "crlf"),
  },
  { requiredKeys: [] },
);

test("JSON is laid out just as Prettier would, under any options", async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(schema, fc.jsonValue()), options, async (value, chosen) => {
      const json = JSON.stringify({ generator: "mcpgen", value }, null, "\t");
      const expected = await format(json, { ...chosen, parser: "json" });
      expect(await formatFile("manifest.json", json, chosen)).toBe(expected);
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 300) },
  );
});
