import { expect, test } from "vitest";
import { libFolder, libText, rareLibNames } from "../../src/compiler/read/project/libs.ts";
import { getLibFiles, ts } from "../../src/compiler/read/typescript.ts";
import { compileFiles } from "../compiler/support.ts";

function statementsOf(text) {
  const file = ts.createSourceFile("lib.d.ts", text, ts.ScriptTarget.ESNext);
  return file.statements.map((statement) => statement.getText(file));
}

test("setting the rare globals apart loses no declaration, and cuts none in two", () => {
  const esLibs = getLibFiles().filter(({ fileName }) => fileName.startsWith("lib.es"));
  const textOf = (name) => libText(`${libFolder}/${name}`, () => true);
  const names = [...esLibs.map(({ fileName }) => fileName), ...rareLibNames];
  expect(names.map(textOf).flatMap(statementsOf).sort()).toEqual(
    esLibs.flatMap(({ text }) => statementsOf(text)).sort(),
  );
  for (const name of rareLibNames) expect(textOf(name).length).toBeGreaterThan(10_000);
});

test.for([
  ["Int16Array['length']", "number"],
  ["Intl.ResolvedDateTimeFormatOptions['locale']", "string"],
  ["ReturnType<Date['toTemporalInstant']>['epochMilliseconds']", "number"],
])("%s is a %s, with no need of the platform's types", ([type, expected]) => {
  const { server, inputs } = compileFiles({
    "size.ts": `export type Size = ${type};`,
    "one.ts": '/** @tool read */ export function one(size: import("./size.ts").Size): void {}',
  });
  expect(server.manifest.tools[0].inputSchema.properties.size.type).toBe(expected);
  expect([...inputs.files.keys()].filter((path) => path.includes("@types"))).toEqual([]);
});
