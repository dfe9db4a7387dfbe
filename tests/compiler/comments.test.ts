import * as fc from "fast-check";
import { expect, test } from "vitest";
import { commentText, key, literal, member, Printer } from "../../src/compiler/emit/printer.ts";
import { camelCase, errorCode, snakeCase } from "../../src/compiler/model/naming.ts";
import { intendedTag } from "../../src/compiler/model/tags.ts";
import { parseComment } from "../../src/compiler/read/comments/parse.ts";
import { descriptionOf, readDocs } from "../../src/compiler/read/comments/docs.ts";
import { ts } from "../../src/compiler/read/typescript.ts";
import { runInThisContext } from "node:vm";

const parse = (text) => parseComment(text, { file: "a.ts", start: 0, end: text.length });
const tagsIn = (docs) => docs.tags.map(({ name, value }) => `${name}=${value}`);

test.each([
  ["/** Most. @integer @minimum 1 */", "Most.", ["integer=", "minimum=1"]],
  ["/** 删除文件。@confirm删除{path}？ */", "删除文件。", ["confirm=删除{path}？"]],
  ["/** @scope=admin */", "", ["scope==admin"]],
  ["/**@tool read*/", "", ["tool=read"]],
  ["/** Mail a@b.c or ask @alice. */", "Mail a@b.c or ask @alice.", []],
  ["/** Needs @scope/pkg and `@tool`. */", "Needs @scope/pkg and `@tool`.", []],
  ["/** Ask the @tools team in @public. */", "Ask the @tools team in @public.", []],
  [
    "/** @pattern ^\\w+ @\\w+@name$ @maxLength 9 */",
    "",
    ["pattern=^\\w+ @\\w+@name$", "maxLength=9"],
  ],
  ["/** @resource `a://{id}` */", "", ["resource=a://{id}"]],
  ["/**\n * @tool read\n * Text below.\n */", "Text below.", ["tool=read"]],
  ["/**\n * A\n * ```\n * @scope x\n * ```\n * @worker\n */", "A\n```\n@scope x\n```", ["worker="]],
  ["/**\n * A\n * ```\n * @scope x\n */", "A\n```", ["scope=x"]],
  ["/**\n * - a\n *   - b\n *\n * **c**\n */", "- a\n  - b\n\n**c**", []],
  ["/**\n * @param a - One\n * and two.\n */", "", ["param=a - One\nand two."]],
  ["/**\n *@scope a\n *Text\n */", "", ["scope=a\nText"]],
])("%j", (text, summary, tags) => {
  for (const variant of [text, text.replaceAll("\n", "\r\n")]) {
    const docs = parse(variant);
    expect({ summary: docs.summary, tags: tagsIn(docs) }).toEqual({ summary, tags });
    for (const { name, span } of docs.tags)
      expect(variant.slice(span.start, span.end)).toMatch(`@${name}`);
  }
});

test("a description has the summary, remarks and deprecation, and nothing private", () => {
  const docs = parse(`/**
   * See {@link find}, {@link Other | that} and {@link https://example.com | the site}.
   * @remarks More.
   * @privateRemarks Never sent.
   * Nor this.
   * @deprecated Use {@link find}.
   */`);
  expect(descriptionOf(docs, (target) => (target === "find" ? "find_it" : undefined))).toBe(
    "See find_it, that and the site (https://example.com).\n\nMore.\n\nDeprecated: Use find_it.",
  );
});

test("a property takes the comments on its own line, before or after it", () => {
  const source = `interface A { /** One. */ a: 1; /** Two. */ b: 2,
    c: 3; /** @hidden */
    d: 4 /** Four. */;
    /** @hidden */ /** Five. */ e: 5 }`;
  const [{ members }] = ts.createSourceFile(
    "a.ts",
    source,
    ts.ScriptTarget.ESNext,
    true,
  ).statements;
  expect(members.map(readDocs).map((docs) => [docs.summary, ...tagsIn(docs)].join(""))).toEqual([
    "One.",
    "Two.",
    "hidden=",
    "Four.",
    "Five.hidden=",
  ]);
});

test.each(
  Object.entries({
    scopes: "scope",
    scpoe: "scope",
    RateLimit: "rateLimit",
    min_length: "minLength",
    maximun: "maximum",
    confirmed: "confirm",
  }),
)("@%s is a slip for @%s", (written, intended) => expect(intendedTag(written)).toBe(intended));

test.each(
  "todo test note link see swagger openapi route helper writer generated responses security minProperties".split(
    " ",
  ),
)("@%s is left alone", (name) => expect(intendedTag(name)).toBeUndefined());

test("names change case by their words", () => {
  const names = ["getHTTPStatus", "listIDs", "toV2Format", "already_snake"];
  expect(names.map(snakeCase)).toEqual([
    "get_http_status",
    "list_ids",
    "to_v2_format",
    "already_snake",
  ]);
  expect(["HTTPClient", "DB", "Tickets"].map(camelCase)).toEqual(["httpClient", "db", "tickets"]);
  expect(["NotFoundError", "Busy"].map(errorCode)).toEqual(["not_found", "busy"]);
});

test("any text stays text in printed code", async () => {
  const awkward = fc.constantFrom("__proto__", "*/", "\u2028", "class", "a-b", "1", "", "${x}");
  const text = fc.oneof(fc.string({ unit: "binary" }), awkward);
  await fc.assert(
    fc.property(text, text, (name, value) => {
      const local = new Printer().name(name);
      const code = `(() => { "use strict"; // ${commentText(value)}
        const ${local} = { ${key(name)}: ${literal(value)} }; /* ${commentText(name)} */
        return [Object.entries(${local}), ${member(local, name)}]; })()`;
      expect(runInThisContext(code)).toEqual([[[name, value]], value]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
