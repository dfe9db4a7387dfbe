import * as fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { formatFile } from "../../src/build/format/format.ts";
import { Layout } from "../../src/build/format/layout.ts";
import { findParts } from "../../src/build/format/plain.ts";
import { literal, objectOf } from "../../src/compiler/emit/printer.ts";
import { compileFiles } from "../compiler/support.ts";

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
    semi: fc.boolean(),
    trailingComma: fc.constantFrom("all", "es5", "none"),
    quoteProps: fc.constantFrom("as-needed", "as-needed", "preserve", "consistent"),
    objectWrap: fc.constantFrom("preserve", "preserve", "preserve", "collapse"),
    endOfLine: fc.constantFrom("lf", "lf", "auto", "crlf", "cr"),
  },
  { requiredKeys: [] },
);

const runs = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) };

test("JSON is laid out just as Prettier would, under any options", async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(schema, fc.jsonValue()), options, async (value, chosen) => {
      const json = JSON.stringify({ generator: "mcpgen", value }, null, "\t");
      const expected = await format(json, { ...chosen, parser: "json" });
      expect(await formatFile("manifest.json", json, chosen)).toBe(expected);
    }),
    runs,
  );
});

const name = fc.oneof(
  { weight: 6, arbitrary: fc.integer({ min: 1, max: 14 }).map((length) => "n".repeat(length)) },
  fc.constantFrom("票据", "é", "true", "aNameThatTakesUpMostOfANarrowLine"),
);
const key = fc.oneof({ weight: 6, arbitrary: name }, text, fc.constantFrom("1", "__proto__"));
const quoted = fc.constantFrom(
  "it's",
  `"it's"`,
  "\\'",
  "// {\n",
  "/*",
  "$&",
  "some words ".repeat(6),
);
const atom = fc.oneof(
  { weight: 4, arbitrary: name },
  { weight: 4, arbitrary: fc.oneof(scalar, quoted).map(literal) },
  fc.constantFrom("(args) => tickets.search(args.query, args.limit)", "returns.text", '{ "a": 1 }'),
);
const few = (item, maxLength = 3) => fc.array(item, { maxLength });
const fields = (value) =>
  fc.uniqueArray(fc.tuple(key, value), { maxLength: 4, selector: ([k]) => k });
type Pieces = Record<"expression" | "object" | "array" | "tall", string>;
const { expression, tall } = fc.letrec<Pieces>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    atom,
    tie("object"),
    tie("array"),
    few(fc.oneof(tie("object"), tie("array"))).map((rows) => `[${rows.join(", ")}]`),
    fc.tuple(name, few(tie("expression"))).map(([call, list]) => `d.${call}(${list.join(", ")})`),
    fc.tuple(name, tie("object")).map(([call, object]) => `decode.${call}(${object})`),
  ),
  object: fields(tie("expression")).map((entries) => objectOf(entries)),
  array: few(tie("expression")).map((items) => `[${items.join(", ")}]`),
  tall: fields(
    fc.oneof(
      { maxDepth: 2 },
      tie("expression"),
      tie("tall").map((row) => `tool(${row})`),
    ),
  ).map((entries) => objectOf(entries, "tall")),
}));
const statement = fc.oneof(
  expression.map((code) => `const NAME = ${code};\n`),
  expression.map((code) => `const NAME: JsonObject = ${code};\n\n`),
  tall.map((code) => `/** It's { open. */\nexport function NAME() {\n  return ${code};\n}\n\n`),
  tall.map((code) => `export const NAME = () => defineServer(${code});\n\n`),
);

test("code is laid out just as Prettier would, under any options", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(statement, { minLength: 1, maxLength: 3 }),
      options,
      async (statements, chosen) => {
        const named = statements.map((code, index) => code.replace("NAME", `value${index}`));
        const draft = `// From "a (b.ts\n\n${named.join("")}`;
        const expected = await format(draft, { ...chosen, parser: "babel-ts" });
        expect(await formatFile("service.ts", draft, chosen)).toBe(expected);
      },
    ),
    runs,
  );
});

const notes = `
  export interface Note { /** It's "short". @maxLength 80 */ title: string; replies: Note[] }
  export type Filter = { by: "tag"; tags: Set<string> } | { by: "day"; day: Date; "time-zone"?: string };
  export class Notes {
    constructor(/** @env FOLDER */ folder: string) {}
    /** Finds the notes that fit a filter, with the newest of them first, and all their replies. @tool read */
    find(filter: Filter, /** @integer @minimum 1 */ limit = 10, order: 1 | -1 = 1): Note[] { return []; }
    /** 删除笔记。 @tool write @confirm Delete {title}? */
    remove(title: string): { removed: number; left: [number, string] } { throw title; }
    /** @resource notes://{title} */
    read(title: string): string { return title; }
  }`;

test("real files are as Prettier has them, and it is spared most of a service", async () => {
  const { files } = compileFiles({ "notes.ts": notes }).server;
  for (const chosen of [{}, { singleQuote: true, semi: false, useTabs: true, tabWidth: 4 }]) {
    for (const { path, text } of files) {
      const expected = await format(text, { ...chosen, parser: "babel-ts" });
      expect(await formatFile(path, text, chosen)).toBe(expected);
    }
  }
  const service = files.find(({ path }) => path === "services/notes.ts").text;
  const layout = new Layout({});
  const spared = findParts(service).filter((part) => layout.print(part, "", ""));
  const length = spared.reduce((sum, { start, end }) => sum + end - start, 0);
  expect(length / service.length).toBeGreaterThan(0.5);
});
