import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { typeErrors } from "../compiler/support.ts";
import { hostFaults, oracle, serve, strictest } from "./support.ts";
import { table } from "./table.ts";

const rows = table.map(([source, takes, refuses], index) => {
  const [, before, type] = /^([^]*\n|)(.*)$/.exec(source);
  // Node cannot run an enum, and only its type is needed.
  const declarations = before.replace(/^(const )?enum/, "declare $&");
  const code = `${declarations}
    /** @tool read */
    export function echo${index}(input: { value: ${type} }): Promise<{ value: ${type} }> {
      return Promise.resolve(input);
    }`;
  return { name: `echo${index}`, type, code, takes, refuses };
});

let app;
beforeAll(async () => {
  app = await serve(Object.fromEntries(rows.map(({ name, code }) => [`${name}.ts`, code])));
});

test.each(rows)("$name: $type", async ({ name, takes, refuses }) => {
  const tool = app.tools[name];
  expect(hostFaults(tool)).toEqual([]);
  const [input, output] = [oracle(tool.inputSchema), oracle(tool.outputSchema)];
  for (const value of takes) {
    const { data, error } = await app.call(name, { value });
    expect(error).toBeNull();
    expect(JSON.parse(JSON.stringify(data))).toEqual({ value });
    expect([...input({ value }), ...output(data)]).toEqual([]);
  }
  for (const value of refuses) {
    const { error } = await app.call(name, { value });
    expect({ value, code: error?.code }).toEqual({ value, code: "invalid_arguments" });
  }
});

test("the generated code has no `any`", () => {
  const texts = rows.map(({ name }) =>
    readFileSync(join(app.root, `generated/services/${name}.ts`), "utf8"),
  );
  expect(texts.filter((text) => /[:<] ?any\b/.test(text))).toEqual([]);
});

test.each([
  ["the strictest options", strictest],
  [
    "strict off",
    {
      ...strictest,
      strict: false,
      exactOptionalPropertyTypes: false,
      noUncheckedIndexedAccess: false,
    },
  ],
])("the generated code type-checks with %s", async (_, compilerOptions) => {
  writeFileSync(join(app.root, "check.json"), JSON.stringify({ compilerOptions }));
  expect(await typeErrors(app.root, "check.json")).toEqual([]);
});
