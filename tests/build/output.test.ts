import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { check as isFormatted } from "prettier";
import { expect, test } from "vitest";
import { buildServer, check, preview } from "../../src/build/build.ts";
import { loadConfig } from "../../src/build/config.ts";
import { makeProject, run, writeFiles } from "../support/project.ts";
import { buildIn, codesOf, filesIn, toolFile, toolNames } from "./support.ts";

const sources = { "src/one.ts": toolFile("one"), "src/deep/two.ts": toolFile("two") };
const broken = toolFile("one").replace("@tool read", "@tool");

async function builtProject(files = {}) {
  const root = makeProject({ ...sources, ...files });
  expect(codesOf(await buildIn(root))).toEqual([]);
  return { root, out: join(root, "src/generated") };
}

function serviceOf(out, name) {
  return Object.keys(filesIn(out)).find((path) => path.endsWith(`${name}.ts`));
}

test("the same sources give the same bytes in any folder", async () => {
  const { root, out } = await builtProject();
  const other = makeProject(sources, join(makeProject(), "a b/项目"));
  await buildIn(other);
  expect(filesIn(join(other, "src/generated"))).toEqual(filesIn(out));
  expect(toolNames(root)).toEqual(["one", "two"]);
});

test("only changed files are written", async () => {
  const { root, out } = await builtProject();
  const inodes = () =>
    Object.keys(filesIn(out)).map((path) => [path, statSync(join(out, path)).ino]);
  const before = new Map(inodes());
  writeFiles(root, { "src/one.ts": toolFile("one", { comment: "Other words." }) });
  await buildIn(root);
  const written = inodes().filter(([path, inode]) => before.get(path) !== inode);
  expect(written.map(([path]) => path)).toEqual(["manifest.json", serviceOf(out, "one")]);
});

test("a failed build leaves the last good output, and fails again", async () => {
  const { root, out } = await builtProject();
  const good = filesIn(out);
  writeFiles(root, { "src/one.ts": broken });
  rmSync(join(root, "src/deep"), { recursive: true });
  expect((await buildIn(root)).ok).toBe(false);
  expect((await buildIn(root)).ok).toBe(false);
  expect(filesIn(out)).toEqual(good);
});

test("the user's own files are never overwritten or removed", async () => {
  const own = { "services/helper.ts": "export const a = 1;\n", "notes.md": "Mine.\n" };
  const { root, out } = await builtProject();
  const service = serviceOf(out, "two");
  writeFiles(out, own);
  rmSync(join(root, "src/deep"), { recursive: true });
  await buildIn(root);
  expect(filesIn(out)).toMatchObject(own);
  expect(existsSync(join(out, service))).toBe(false);

  writeFiles(out, { "server.ts": "export {};\n", "manifest.json": '{ "name": "web app" }' });
  writeFiles(root, { "src/three.ts": toolFile("three") });
  const before = filesIn(out);
  expect(codesOf(await buildIn(root))).toEqual(["output-in-the-way", "output-in-the-way"]);
  expect(filesIn(out)).toEqual(before);
});

test("damaged generated files do not block their own repair", async () => {
  const { root, out } = await builtProject();
  const good = filesIn(out);
  const conflict = (text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`;
  writeFiles(out, {
    "server.ts": conflict(good["server.ts"]),
    "manifest.json": conflict(good["manifest.json"]),
    "main.ts": "",
    [serviceOf(out, "one")]: `\uFEFF${good[serviceOf(out, "one")].slice(0, 200)}`,
  });
  await buildIn(root);
  expect(filesIn(out)).toEqual(good);
});

test("a check finds each kind of drift, and a CRLF checkout is none", async () => {
  const { root, out } = await builtProject();
  const good = filesIn(out);
  const drift = async () => {
    const { changes } = await check(await loadConfig(root));
    return changes.map(({ kind, path }) => `${kind} ${path.slice(out.length + 1)}`).sort();
  };
  writeFiles(out, { "server.ts": good["server.ts"].replaceAll("\n", "\r\n") });
  expect(await drift()).toEqual([]);

  writeFiles(out, {
    "server.ts": `${good["server.ts"]}// By hand.\n`,
    "services/old.ts": good["main.ts"],
  });
  rmSync(join(out, "main.ts"));
  writeFiles(root, { "src/one.ts": toolFile("one", { comment: "Other words." }) });
  const before = filesIn(out);
  expect(await drift()).toEqual([
    "left over services/old.ts",
    "missing main.ts",
    "stale manifest.json",
    "stale server.ts",
    `stale ${serviceOf(out, "one")}`,
  ]);
  expect(filesIn(out)).toEqual(before);
});

test("a server's old folder is pointed out and fails a check, but is never removed", async () => {
  const { root, out } = await builtProject();
  const good = filesIn(out);
  expect(codesOf(await buildIn(root, { out: "src/other" }))).toEqual([]);
  // Another package's server is its own business.
  writeFiles(root, { "src/other/package.json": "{}" });
  writeFiles(root, { "mcpgen.config.json": '{ "out": "src/mcp" }' });
  const build = await buildIn(root);
  expect([build.ok, codesOf(build)]).toEqual([true, ["abandoned-output"]]);
  expect(filesIn(out)).toEqual(good);
  expect((await check(await loadConfig(root))).ok).toBe(false);

  rmSync(out, { recursive: true });
  expect(await check(await loadConfig(root))).toMatchObject({ ok: true, changes: [] });
});

test("a preview writes nothing at all", async () => {
  const root = makeProject(sources);
  const { compiled } = await preview(await loadConfig(root));
  expect(compiled[0].manifest.tools).toHaveLength(2);
  expect(existsSync(join(root, "src/generated"))).toBe(false);
  expect(existsSync(join(root, "node_modules/.cache"))).toBe(false);
});

test("each of several servers gets its own tools, and runs while another is broken", async () => {
  const servers = [
    { name: "first", include: ["src/one.ts"] },
    { name: "second", include: ["src/deep"] },
  ];
  const { root } = await builtProject({ "mcpgen.config.json": JSON.stringify({ servers }) });
  expect(toolNames(root, "src/generated/first")).toEqual(["one"]);
  expect(toolNames(root, "src/generated/second")).toEqual(["two"]);

  writeFiles(root, { "src/one.ts": broken });
  const config = await loadConfig(root);
  expect((await buildServer(config, "second")).counts.tool).toBe(1);
  await expect(buildServer(config, "first")).rejects.toMatchObject({ name: "BuildError" });
});

const plain = { semi: false, singleQuote: true, useTabs: true, printWidth: 50 };

test.for([
  [
    ".prettierrc",
    JSON.stringify({ ...plain, plugins: ["not-installed"], requirePragma: true }),
    plain,
  ],
  [
    ".editorconfig",
    "[*]\nindent_size = 4\nend_of_line = crlf\n",
    { tabWidth: 4, endOfLine: "crlf" },
  ],
  ["prettier.config.js", `export default ${JSON.stringify(plain)};`, plain],
  [
    "src/.prettierrc.yaml",
    "overrides:\n  - files: 'generated/**'\n    options: { tabWidth: 3 }\n",
    { tabWidth: 3 },
  ],
])("a new %s shapes every file", async ([name, text, options]) => {
  const { root, out } = await builtProject();
  writeFiles(root, { [name]: text });
  await buildIn(root);
  for (const [filepath, content] of Object.entries(filesIn(out))) {
    expect([filepath, await isFormatted(content, { ...options, filepath })]).toEqual([
      filepath,
      true,
    ]);
  }
});

test.for([
  ["prettier.config.js", 'export { default } from "./shared.js";'],
  [".prettierrc", '"./shared.js"'],
])("options that %s takes from another file are followed", async ([name, text]) => {
  const { root, out } = await builtProject({ [name]: text, "shared.js": "export default {};" });
  writeFiles(root, { "shared.js": "export default { tabWidth: 8 };" });
  await buildIn(root);
  expect(readFileSync(join(out, "manifest.json"), "utf8")).toMatch(/^\{\n {8}"/);
});

test.for([
  [".prettierrc.json", "{ nonsense"],
  [".prettierrc.json", '{ "tabWidth": "wide" }'],
  ["prettier.config.js", "throw new Error('no');"],
])("a %s of %s stops the build", async ([name, text]) => {
  const root = makeProject({ ...sources, [name]: text });
  expect(codesOf(await buildIn(root))).toEqual(["prettier-config"]);
  expect(existsSync(join(root, "src/generated"))).toBe(false);
});

test("many service files import mcpgen through one, for as long as they are many", async () => {
  const names = Array.from({ length: 16 }, (_, index) => `tool${index}`);
  const root = makeProject(Object.fromEntries(names.map((it) => [`src/${it}.ts`, toolFile(it)])));
  const out = join(root, "src/generated");
  const importers = () =>
    Object.entries(filesIn(out)).flatMap(([path, text]) =>
      text.includes('"mcpgen/runtime"') ? [path] : [],
    );
  await buildIn(root);
  expect(importers()).toEqual(["runtime.ts"]);
  await using server = await (await import(join(out, "server.ts"))).createServer();
  expect((await server.execute("tool15")).data).toBe(1);

  rmSync(join(root, "src/tool15.ts"));
  await buildIn(root);
  expect(importers()).toHaveLength(16);
  expect(importers()).not.toContain("runtime.ts");
});

test("output of an earlier format says to build again, and a build renews it", async () => {
  const root = makeProject({ "src/one.ts": toolFile("one") });
  const out = join(root, "src/generated");
  await buildIn(root);
  const current = filesIn(out);
  const lowered = ([path, text]) => [path, text.replace(/(format"?: )\d+/, "$11")];
  writeFiles(out, Object.fromEntries(Object.entries(current).map(lowered)));
  expect(await run(process.execPath, [join(out, "main.ts")])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/have format 1, .* Run `mcpgen build`/),
  });
  await buildIn(root);
  expect(filesIn(out)).toEqual(current);
});
