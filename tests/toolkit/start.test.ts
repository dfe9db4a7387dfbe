// create, init and validate. What they install is tested from the packed package.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/build/config.ts";
import { packageNameFor } from "../../src/cli/create/scaffold.ts";
import { addScripts } from "../../src/cli/init/additions.ts";
import { recordValidation } from "../../src/cli/project/state.ts";
import { typeErrors } from "../../src/cli/project/typecheck.ts";
import { makeProject, mcpgen, scratchFolder, writeFiles } from "../support/project.ts";
import { changeTimes, readJson } from "./support.ts";

describe("create", () => {
  test.each([
    [["."], "is not empty"],
    [["mine.txt"], "is a file"],
    [["new", "--type", "nope"], "calculator"],
  ])("refuses %j, and writes nothing", async (args, message) => {
    const folder = scratchFolder();
    writeFiles(folder, { "mine.txt": "mine" });
    const { status, stderr } = await mcpgen(folder, ["create", ...args]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(readdirSync(folder)).toEqual(["mine.txt"]);
  });

  test.each([
    [["My Project", "x"], "my-project"],
    [["Café & Crème!", "x"], "cafe-creme"],
    [["审批助手", "approvals"], "approvals"],
    [["mcpgen", "审批"], "mcp-server"],
  ])("names the package for %j", (names, expected) => {
    expect(packageNameFor(...names)).toBe(expected);
  });
});

describe("init", () => {
  test("adds what is missing in the files' own style, once", async () => {
    const root = scratchFolder();
    const lines = (...scripts) =>
      ["\uFEFF{", '\t"files": ["a", "b"],', '\t"scripts": {', scripts.join(",\r\n"), "\t},"]
        .concat('\t"devDependencies": { "mcpgen": "file:x.tgz" }', "}")
        .join("\r\n");
    writeFiles(root, {
      "package.json": lines('\t\t"prebuild": "rm -rf out"', '\t\t"dev": "vite"'),
      ".gitignore": "/node_modules\r\nout",
    });
    expect((await mcpgen(root, ["init"])).status).toBe(0);
    expect(readFileSync(join(root, "package.json"), "utf8")).toBe(
      lines(
        '\t\t"prebuild": "rm -rf out && mcpgen build"',
        '\t\t"dev": "vite"',
        '\t\t"mcp:dev": "mcpgen dev"',
        '\t\t"start": "mcpgen serve"',
      ),
    );
    expect(readFileSync(join(root, ".gitignore"), "utf8")).toBe("/node_modules\r\nout\r\n.env\r\n");

    const before = changeTimes(root);
    expect(JSON.parse((await mcpgen(root, ["init", "--json"])).stdout)).toEqual({ changes: [] });
    expect(changeTimes(root)).toEqual(before);
  });

  test("takes a script that already does the job, under any name", () => {
    const scripts = { build: "mcpgen build && tsc", a: "mcpgen dev --inspect", b: "mcpgen serve" };
    expect(addScripts(JSON.stringify({ scripts })).added).toEqual([]);
  });
});

describe("validate", () => {
  const tool = "/** @tool write @scope admin */ export function reset(): void {}\n";

  async function validate(files) {
    const root = makeProject(files);
    const { status, stdout } = await mcpgen("/", ["validate", root, "--json"]);
    return {
      status,
      steps: JSON.parse(stdout).steps,
      state: readJson(root, ".project-state.json"),
    };
  }

  test("lists every tool through a client, and records a pass", async () => {
    expect(await validate({ "src/a.ts": tool })).toMatchObject({
      status: 0,
      steps: [{ name: "build" }, { name: "types" }, { name: "server", tools: ["reset"] }],
      state: { name: "sample", template: null, lastValidation: { status: "PASS" } },
    });
  });

  test("a check that starts from the last one sees each edit, and survives a damaged cache", async () => {
    const root = makeProject({
      "src/a.ts": `import { size } from "./size.ts";\n${tool}export const n: number = size;`,
    });
    const config = await loadConfig(root);
    const manifests = [{ tools: [{ source: "src/a.ts#reset" }], resources: [], prompts: [] }];
    const errorsWith = async (size) => {
      writeFiles(root, { "src/size.ts": `export const size = ${size};` });
      return (await typeErrors(config, manifests, { remember: true })).length;
    };
    expect([await errorsWith(123), await errorsWith('"1"'), await errorsWith('"1"')]).toEqual([
      0, 1, 1,
    ]);
    const cache = join(root, "node_modules/.cache/mcpgen/types");
    const [entry] = readdirSync(cache);
    writeFiles(cache, { [entry]: readFileSync(join(cache, entry), "utf8").slice(0, -50) });
    expect([await errorsWith('"1"'), await errorsWith(123)]).toEqual([1, 0]);
  });

  test("reports a type error and a failed start together", async () => {
    const source = `${tool}export const n: number = "1";\nthrow new Error("No database");`;
    expect(await validate({ "src/a.ts": source })).toMatchObject({
      status: 1,
      steps: [
        { status: "PASS" },
        { status: "FAIL", detail: expect.stringContaining("src/a.ts(2,14)") },
        { status: "FAIL", detail: expect.stringContaining("No database") },
      ],
      state: { lifecycle: "failed", lastValidation: { status: "FAIL" } },
    });
  });

  test("records a failed build", async () => {
    expect(await validate({ "src/a.ts": tool.replace("write ", "") })).toMatchObject({
      status: 1,
      steps: [{ name: "build", status: "FAIL", detail: expect.stringContaining("a.ts:1") }],
      state: { lastValidation: { status: "FAIL" } },
    });
  });

  test("keeps the state's other keys, and leaves a newer or broken one alone", () => {
    const root = scratchFolder();
    writeFiles(root, { ".project-state.json": '{ "schemaVersion": 1, "owner": "ops" }' });
    recordValidation(root, "PASS");
    expect(readJson(root, ".project-state.json")).toMatchObject({ owner: "ops", git: false });
    for (const text of ['{ "schemaVersion": 2 }', "<<<<<<< HEAD"]) {
      writeFiles(root, { ".project-state.json": text });
      expect(() => recordValidation(root, "PASS")).toThrow("It was left as it is");
      expect(readFileSync(join(root, ".project-state.json"), "utf8")).toBe(text);
    }
  });
});

test("a missing variable is sent to .env, where a # must be quoted", async () => {
  const root = makeProject({
    "src/a.ts": `export class Api {
      constructor(/** @env API_WORD */ private readonly word: string) {}
      /** @tool read */ size(): number { return this.word.length; }
    }`,
  });
  const call = () => mcpgen(root, ["call", "size"]);
  expect((await call()).stderr).toMatch(/API_WORD is not set\.\n.*\.env/);
  writeFiles(root, { ".env": "API_WORD=abc#def\n" });
  expect(await call()).toMatchObject({ status: 1, stderr: expect.stringContaining("API_WORD") });
  writeFiles(root, { ".env": 'API_WORD="abc#def"\n' });
  expect((await call()).stdout).toBe("7\n");
});
