import * as fc from "fast-check";
import { expect, test } from "vitest";
import { UriTemplate } from "../../src/serve/wire/uri-template.ts";

const match = (template, uri) => new UriTemplate(template).match(uri);

test.each(
  [
    ["a://{x}", "a://b,c%20d%2Fe", { x: "b,c d/e" }],
    ["a://{x}", "a://b/c", undefined],
    ["a://{x}", "a://", undefined],
    ["a://{x}", "a://b?c", undefined],
    ["a://{x}", "a://%E0%A4%A", undefined],
    ["a://{x}", "a://..%2Fetc", undefined],
    ["a://{x}", "a://..%5Cetc", undefined],
    ["a://{+x}", "a://b/../c", undefined],
    ["a://{+x}", "a://b/..c/d..", { x: "b/..c/d.." }],
    ["a://{name}.{ext}", "a://b.tar.gz", { name: "b.tar", ext: "gz" }],
    ["a://s?q={q}", "a://s?q=b", { q: "b" }],
    ["a://{x}{?p,q}", "a://b", { x: "b" }],
    ["a://{x}{?p,q}", "a://b?q=1%262&p=", { x: "b", p: "", q: "1&2" }],
    ["a://{x}{?p}", "a://b?x=c", undefined],
    ["a://{x}{?p}", "a://b?p=1&p=2", undefined],
    ["a://{+a}/{+b}/{+c}/{+d}/{+e}!", `a://${"/".repeat(8000)}`, undefined],
  ].map(([template, uri, variables]) => ({ template, uri, variables, shown: uri.slice(0, 30) })),
)("$template against $shown", ({ template, uri, variables }) =>
  expect(match(template, uri)).toEqual(variables),
);

test("agrees with a greedy regular expression", async () => {
  const text = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "-", "/"), minLength, maxLength });
  const parts = fc.array(fc.tuple(text(1, 2), fc.boolean()), { minLength: 1, maxLength: 3 });
  const property = fc.property(parts, text(0, 1), text(0, 10), (pairs, end, path) => {
    const write = (variable) =>
      `s:${pairs.map(([before, wide], i) => before + variable(wide, i)).join("")}${end}`;
    const template = write((wide, i) => `{${wide ? "+" : ""}v${i}}`);
    const pattern = write((wide, i) => `(?<v${i}>${wide ? "." : "[^/]"}+)`);
    const uri = `s:${pairs[0][0]}${path}`;
    const groups = new RegExp(`^${pattern}$`).exec(uri)?.groups;
    expect(match(template, uri)).toEqual(groups && { ...groups });
  });
  await fc.assert(property, { seed: 5, numRuns: 2000 });
});
