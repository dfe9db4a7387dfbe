import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { beforeAll, expect, test } from "vitest";
import { compileFiles, typeErrors } from "../compiler/support.ts";
import { serve } from "./support.ts";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const echo = (name, type) =>
  `/** @tool read */ export function ${name}(input: { v: ${type} }): { v: ${type} } { return input; }`;

let app;
beforeAll(async () => {
  app = await serve({
    "wide.ts": `type Wide = ${times(1000, (at) => `{ kind: "k${at}"; n${at}: number }`).join(" | ")};\n${echo("wide", "Wide")}`,
    "levels.ts": `type L0 = { n: number };
      ${times(20, (at) => `interface L${at + 1} { a?: L${at}; b?: L${at}[] }`).join("\n")}
      type Pair<T> = [T, T] | null;
      ${echo("levels", "L20")}
      ${echo("pairs", `${"Pair<".repeat(20)}number${">".repeat(20)}`)}`,
  });
});

test("a union of 1,000 members", async () => {
  expect((await app.call("wide", { v: { kind: "k999", n999: 1 } })).data).toEqual({
    v: { kind: "k999", n999: 1 },
  });
  expect((await app.call("wide", { v: { kind: "k500" } })).error.message).toContain(
    "v.n500: expected a number",
  );
  expect((await app.call("wide", { v: { kind: "none" } })).error.message.length).toBeLessThan(500);
});

test("one type shared at 20 levels stays small", async () => {
  const v = times(20, () => 0).reduce((inner) => ({ a: inner }), { n: 1 });
  expect((await app.call("levels", { v })).data).toEqual({ v });
  expect(readFileSync(join(app.root, "generated/services/levels.ts"), "utf8").length).toBeLessThan(
    100_000,
  );
});

test("its code type-checks, with declarations", async () => {
  const config = { extends: "./tsconfig.json", files: ["generated/services/levels.ts"] };
  writeFileSync(join(app.root, "levels.json"), JSON.stringify(config));
  expect(await typeErrors(app.root, "levels.json")).toEqual([]);
});

test("a type that nests nearly to the limit can still be formatted", async () => {
  const type = `${"{ a: ".repeat(190)}1${" }".repeat(190)}`;
  const { server } = compileFiles({
    "tools.ts": `/** @tool read */ export function f(a: ${type}): void {}`,
  });
  const { text } = server.files.find(({ path }) => path === "services/tools.ts");
  expect(await format(text, { parser: "babel-ts" })).toContain("$defs");
});

test.each([
  [
    "a chain that is too deep",
    `type T0 = 1;\n${times(300, (at) => `interface T${at + 1} { a: T${at} }`).join("\n")}`,
    "T300",
    "type-too-large",
  ],
  [
    "a chain of aliases that is too deep",
    `type T0 = 1;\n${times(300, (at) => `type T${at + 1} = { a: T${at} };`).join("\n")}`,
    "T300",
    "type-too-large",
  ],
  [
    "a type that branches without end",
    "interface E<T> { a: E<[T]>; b: E<{ t: T }> }",
    "E<1>",
    "endless-type",
  ],
  [
    "an alias that branches without end",
    "type E<T> = { a: E<T[]> } | { b: E<Set<T>> } | T;",
    "E<1>",
    "endless-type",
  ],
  [
    "a finite type that is too large",
    "type G<P extends string, N extends 1[]> = N['length'] extends 30 ? P : { a: G<`${P}a`, [...N, 1]>; b: G<`${P}b`, [...N, 1]> };",
    "G<'', []>",
    "type-too-large",
  ],
])("%s is refused", (_, declarations, type, code) => {
  const source = `${declarations}\n/** @tool read */ export function f(a: ${type}, b: 1): void {}`;
  expect(compileFiles({ "tools.ts": source }).codes).toEqual([code]);
});
