import { copyFileSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { repository, run, scratchFolder, writeFiles } from "../support/project.ts";
import { toolFile } from "./support.ts";

const root = scratchFolder();
const installed = join(root, "node_modules/mcpgen");
const dist = join(installed, "dist");

const node = (args, cwd = root) => run(process.execPath, args, { cwd, env: { NODE_OPTIONS: "" } });
const makeDist = () => node([join(repository, "scripts/build.ts"), dist]);

beforeAll(async () => {
  mkdirSync(installed, { recursive: true });
  copyFileSync(join(repository, "package.json"), join(installed, "package.json"));
  symlinkSync(join(repository, "node_modules"), join(installed, "node_modules"));
  symlinkSync(join(repository, "node_modules/@types"), join(root, "node_modules/@types"));
  const { status, stderr } = await makeDist();
  if (status !== 0) throw new Error(stderr);
});

/** Runs Node, and gives the packages that it loaded and the number of mcpgen's files. */
async function loadedBy(args, cwd) {
  const spy = `import { registerHooks } from "node:module";
    registerHooks({ load: (url, context, next) => (console.error(url), next(url, context)) });`;
  const { stderr } = await node(
    [`--import=data:text/javascript,${encodeURIComponent(spy)}`, ...args],
    cwd,
  );
  const names = stderr.match(/(?<=node_modules\/)[^/]+/g);
  const { mcpgen, ...others } = Object.groupBy(names, (name) => name);
  return { packages: Object.keys(others), files: mcpgen.length };
}

test("import and require give one and the same ToolError, from few files", async () => {
  const program = `import("mcpgen").then((imported) =>
    console.log(typeof imported.ToolError, imported.ToolError === require("mcpgen").ToolError))`;
  expect((await node(["-e", program])).stdout).toBe("function true\n");
  const { packages, files } = await loadedBy([
    "-e",
    'require("mcpgen"); require("mcpgen/runtime")',
  ]);
  expect(packages).toEqual([]);
  expect(files).toBeLessThanOrEqual(4);
});

test("with nothing to rebuild, a command loads no library", async () => {
  const cwd = join(root, "native");
  writeFiles(cwd, { "package.json": '{ "type": "module" }', "one.ts": toolFile("one") });
  const bin = join(dist, "bin.js");
  expect((await loadedBy([bin, "build"], cwd)).packages).toContain("prettier");
  for (const args of [["build"], ["list", "--json"], ["call", "one", "{}", "--modes", "read"]]) {
    expect((await loadedBy([bin, ...args], cwd)).packages).toEqual([]);
  }
});

test("compiled code is cached under node_modules", async () => {
  const env = { NODE_OPTIONS: "", NODE_COMPILE_CACHE: undefined };
  await run(process.execPath, [join(dist, "bin.js"), "--version"], { cwd: root, env });
  expect(readdirSync(join(root, "node_modules/.cache/mcpgen/compiled"))).toHaveLength(1);
});

test.for([
  ["commonjs", ["node16", "node20", "nodenext"]],
  ["module", ["nodenext", "preserve"]],
])("a %s package runs, and type-checks with module %j", async ([type, modules]) => {
  const cwd = join(root, type);
  const compilerOptions = { module: "nodenext", lib: ["es2023"], skipLibCheck: true, noEmit: true };
  writeFiles(cwd, {
    "package.json": JSON.stringify({ type }),
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "who.ts": `import { type Caller, ToolError } from "mcpgen";
      enum Code { Refused = "refused" }
      /** @tool read */
      export function who(caller: Caller): string {
        throw new ToolError(caller.id, { code: Code.Refused });
      }`,
  });
  const { stdout } = await node([join(dist, "bin.js"), "call", "who", "--json"], cwd);
  expect(JSON.parse(stdout).error).toEqual({ code: "refused", message: "local" });
  for (const module of modules) {
    // Our own declarations are checked too, under the resolution that takes the least.
    const deep = module === "node16" ? ["--skipLibCheck", "false", "--types", "node"] : [];
    const tsc = join(repository, "node_modules/.bin/tsc");
    expect(await run(tsc, ["--module", module, ...deep], { cwd })).toMatchObject({
      status: 0,
      stdout: "",
    });
  }
});

test("making dist again touches only what differs", async () => {
  const inodes = () => readdirSync(dist).map((name) => [name, statSync(join(dist, name)).ino]);
  const before = inodes();
  writeFiles(dist, { "old-chunk.js": "" });
  await makeDist();
  expect(inodes()).toEqual(before);
});
