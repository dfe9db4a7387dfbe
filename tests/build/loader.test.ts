import { globSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { makeProject, repository, run, writeFiles } from "../support/project.ts";

const source = (path) => JSON.stringify(pathToFileURL(join(repository, "src/build", path)).href);

/** Runs src/main.ts under the loader, and says at exit whether TypeScript had to be loaded. */
function runMain(root) {
  const program = `
    import { createRequire } from "node:module";
    import { loadConfig } from ${source("config.ts")};
    import { prepareToRun } from ${source("run.ts")};
    await prepareToRun(await loadConfig("."), { obstacles: ["some"] });
    process.on("exit", () => {
      const loaded = Object.keys(createRequire(import.meta.url).cache);
      if (loaded.some((path) => path.includes("ts-morph"))) console.error("transpiled");
    });
    await import("./src/main.ts");`;
  writeFiles(root, { "start.mjs": program });
  return run(process.execPath, ["start.mjs"], { cwd: root, env: { KEPT: "outside" } });
}

const sources = {
  ".env": "\uFEFFGREETING=hello\r\nKEPT=file\r\n",
  "src/colors.ts": `export enum Color { Red = "red" }
    export interface Paint { color: Color }`,
  "src/colors.js": "throw new Error('stale output of tsc');",
  "src/lib/index.ts": `const twice = (method: () => number, _: unknown) => function (this: unknown) {
      return method.call(this) * 2;
    };
    export default class Box {
      constructor(private readonly size: number) {}
      @twice measure() { return this.size; }
    }`,
  "src/data.json": '{ "answer": 42 }',
  "src/thread.ts": `import { parentPort } from "node:worker_threads";
    import { Color } from "@/colors";
    parentPort!.postMessage(Color.Red);`,
};

const main = (thread) => `import { Worker } from "node:worker_threads";
  import { Color, Paint } from "./colors.js";
  import Box from "@/lib";
  import data from "./data.json";
  const paint: Paint = { color: Color.Red };
  new Worker(${thread}).on("message", async (color) => {
    const again = await import("./colors.js");
    const { GREETING, KEPT } = process.env;
    const isSame = again.Color === Color;
    console.log(paint.color, new Box(2).measure(), data.answer, color, isSame, GREETING, KEPT);
  });`;

test.for([
  ["module", "nodenext", 'new URL("./thread.ts", import.meta.url)'],
  ["commonjs", "nodenext", "`${__dirname}/thread.ts`"],
  ["commonjs", "commonjs", 'require.resolve("./colors").replace("colors", "thread")'],
])("a %s package with module %s runs as it is, on threads too", async ([type, module, thread]) => {
  const root = makeProject({
    ...sources,
    "package.json": JSON.stringify({ type }),
    "base.json": `// Shared.\n{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }`,
    "tsconfig.json": JSON.stringify({ extends: "./base.json", compilerOptions: { module } }),
    "src/main.ts": main(thread),
  });
  const stdout = "red 4 42 red true hello outside\n";
  expect(await runMain(root)).toEqual({ status: 0, stdout, stderr: "transpiled\n" });
  expect(await runMain(root)).toEqual({ status: 0, stdout, stderr: "" });
});

test("neither an edit nor a damaged cache gives old code, and stacks point at the source", async () => {
  const root = makeProject({
    "src/main.ts": 'import { n } from "./n.js"; console.log(n);',
    "src/n.ts": "export const n = 1;",
  });
  expect((await runMain(root)).stdout).toBe("1\n");

  for (const entry of globSync(join(root, "node_modules/.cache/mcpgen/modules/*"))) {
    writeFileSync(entry, "x\n{}", { flag: "r+" });
  }
  writeFiles(root, { "src/n.ts": "enum A { B }\n\nexport const n = new Error().stack;" });
  expect((await runMain(root)).stdout).toContain("n.ts:3:18");

  writeFiles(root, { "src/n.ts": "\nexport const n = ;" });
  expect((await runMain(root)).stderr).toContain("n.ts:2: Expression expected.");
});
