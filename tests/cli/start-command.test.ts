import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { toolFile } from "../build/support.ts";
import { bin, makeProject, repository, run } from "../support/project.ts";
import { mcpgenHere } from "./support.ts";

const tsc = join(repository, "node_modules/.bin/tsc");

async function answerOf(root, line) {
  const client = new Client({ name: "test", version: "1" });
  const command = { command: "sh", args: ["-c", line], cwd: root, env: process.env };
  await client.connect(new StdioClientTransport({ ...command, stderr: "ignore" }));
  try {
    return (await client.callTool({ name: "one" })).structuredContent.result;
  } finally {
    await client.close();
  }
}

/** Builds, and gives what was printed after these words. */
async function build(root, args = []) {
  mkdirSync(join(root, "node_modules/.bin"));
  symlinkSync(bin, join(root, "node_modules/.bin/mcpgen"));
  const { stdout, stderr } = await mcpgenHere(root, ["build", ...args]);
  expect(stderr).toBe("");
  return (words) => new RegExp(`${words}: (.*)`).exec(stdout)?.[1];
}

test("with no tsconfig, Node runs the server as it is", async () => {
  const root = makeProject({ "src/one.ts": toolFile("one") });
  const command = (await build(root, ["--out", "it's here"]))("Start it with");
  expect(command).toMatch(/^node /);
  expect(await answerOf(root, command)).toBe(1);
});

test("after `npm init -y` and `tsc --init`, mcpgen runs it", async () => {
  const root = makeProject({ "package.json": '{ "type": "commonjs" }', "one.ts": toolFile("one") });
  await run(tsc, ["--init"], { cwd: root });
  const command = (await build(root))("Start it with");
  expect(command).toBe("npx mcpgen serve");
  expect(await answerOf(root, command)).toBe(1);
});

test("with enums and an outDir, it runs from source and compiled", async () => {
  const compilerOptions = { module: "nodenext", rootDir: "src", outDir: "dist", noCheck: true };
  const root = makeProject({
    "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }),
    "src/level.ts": "export enum Level { Low = 5, High }",
    "src/one.ts": `import { Level } from "./level.js";\n${toolFile("one", { answer: "Level.High" })}`,
  });
  const printed = await build(root);
  expect(await answerOf(root, printed("Start it with"))).toBe(6);
  await run(tsc, [], { cwd: root });
  expect(await answerOf(root, printed("Once tsc has compiled it"))).toBe(6);
});
