// Projects as people really have them.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeProject, run, repository, scratchFolder, writeFiles } from "../support/project.ts";
import { compileFiles, compileFolder, typeErrors, writeOutput } from "./support.ts";

const tsconfig = (compilerOptions, rest = {}) => JSON.stringify({ compilerOptions, ...rest });
const tool = (name, signature = "(): void {}") =>
  `/** @tool read */\nexport function ${name}${signature}\n`;

function toolsOf({ server, report }) {
  if (!server) throw new Error(report);
  return server.manifest.tools;
}

const namesIn = (compilation) => toolsOf(compilation).map(({ name }) => name);
const argumentsOf = (compilation) => Object.keys(toolsOf(compilation)[0].inputSchema.properties);

describe("the same sources give the same bytes", () => {
  const sources = {
    "src/b.ts": `/**\n * First line,\n * and second.\n * @tool write\n * @confirm Really\n * {path}?\n */\nexport function b(/** A\n * path. */ path = \`x\ny\`): void {}\n`,
    "src/a.ts": tool("a"),
  };
  const outputOf = ({ server }) => ({ files: server.files, manifest: server.manifest });
  const each = (change) =>
    Object.fromEntries(Object.entries(sources).map(([path, text]) => [path, change(text)]));

  test.each([
    ["CRLF", () => compileFiles(each((text) => text.replaceAll("\n", "\r\n")))],
    ["a BOM", () => compileFiles(each((text) => `\uFEFF${text}`))],
    ["UTF-16", () => compileFiles(each((text) => Buffer.from(`\uFEFF${text}`, "utf16le")))],
    [
      "an odd folder",
      () => compileFolder(makeProject(sources, join(scratchFolder(), "我的 项目 [1]"))),
    ],
  ])("with %s", (_, compileVariant) => {
    expect(outputOf(compileVariant())).toEqual(outputOf(compileFiles(sources)));
  });

  test("in any order of files", () => {
    const inOrder = (files) =>
      compileFiles({ ...sources, "tsconfig.json": tsconfig({}, { files }) });
    expect(outputOf(inOrder(["src/b.ts", "src/a.ts"]))).toEqual(
      outputOf(inOrder(["src/a.ts", "src/b.ts"])),
    );
  });

  test("and one more tool only adds lines to its own service file", () => {
    const before = compileFiles(sources).server.files;
    const after = compileFiles({ ...sources, "src/a.ts": tool("a") + tool("c") }).server.files;
    expect(
      after.filter(({ text }, index) => text !== before[index].text).map(({ path }) => path),
    ).toEqual(["services/a.ts"]);
  });
});

describe("types are found", () => {
  const taking = (type, from) =>
    (from ? `import type { ${type} } from "${from}";\n` : "") +
    tool("take", `(value: ${type}): void {}`);

  test("with strict off, and a lib and options newer than we know", () => {
    const compilation = compileFiles({
      "tsconfig.json": `// A comment.\n${tsconfig({ strict: false, lib: ["es2099"], target: "es2099", future: true })}`,
      "a.ts": tool("take", "(a: string[] | null): void {}"),
    });
    expect(toolsOf(compilation)[0].inputSchema.properties.a.anyOf).toEqual([
      { type: "array", items: { type: "string" } },
      { type: "null" },
    ]);
  });

  test("through extends and paths", () => {
    const compilation = compileFiles({
      "node_modules/shared-config/tsconfig.json": tsconfig({ module: "nodenext" }),
      "base.json": tsconfig(
        { paths: { "@/*": ["./src/*"] } },
        { extends: "shared-config/tsconfig.json" },
      ),
      "tsconfig.json": tsconfig({}, { extends: "./base.json" }),
      "src/types.ts": "export interface Query { text: string }",
      "src/a.ts": taking("Query", "@/types.js"),
    });
    expect(argumentsOf(compilation)).toEqual(["text"]);
  });

  test("in a referenced workspace that is not built yet, under a solution file", () => {
    const root = makeProject({
      "tsconfig.json": tsconfig({}, { files: [], references: [{ path: "./tsconfig.app.json" }] }),
      "tsconfig.app.json": tsconfig(
        { module: "nodenext" },
        { include: ["src"], references: [{ path: "./shared" }] },
      ),
      "shared/package.json": JSON.stringify({
        name: "shared",
        type: "module",
        exports: "./dist/index.js",
      }),
      "shared/tsconfig.json": tsconfig({
        module: "nodenext",
        composite: true,
        rootDir: "src",
        outDir: "dist",
      }),
      "shared/src/index.ts": "export interface Query { text: string }",
      "src/a.ts": taking("Query", "shared"),
    });
    symlinkSync(join(root, "shared"), join(root, "node_modules/shared"));
    expect(argumentsOf(compileFolder(root))).toEqual(["text"]);
  });

  test("in a library, an ambient file and an augmentation that nothing imports", () => {
    const compilation = compileFiles({
      "node_modules/lib/index.d.ts": "export interface Query { text: string }",
      "globals.d.ts": "type Page = number;",
      "more.ts": `export {};\ndeclare module "lib" { interface Query { page: Page } }`,
      "a.ts": taking("Query", "lib"),
    });
    expect(argumentsOf(compilation).toSorted()).toEqual(["page", "text"]);
  });

  test("in a library's class, whose tools a subclass inherits", () => {
    const compilation = compileFiles({
      "node_modules/lib/index.d.ts": `/** @hidden @scopes other tool's */
        export class Base { /** @tool read @param old @throws {@link Error} */ find(text: string): void }`,
      "a.ts": `import { Base } from "lib"; export class Mine extends Base {}`,
    });
    expect(argumentsOf(compilation)).toEqual(["text"]);
  });

  test("in a global that only an unrelated file brings in", () => {
    const compilation = compileFiles({
      "node_modules/lib/index.d.ts":
        "export const x: 1; declare global { interface Query { text: string } }",
      "other.ts": `import { x } from "lib"; export const y = x;`,
      "a.ts": taking("Query"),
    });
    expect(argumentsOf(compilation)).toEqual(["text"]);
  });

  test("where a result is inferred from Node's types", () => {
    const compilation = compileFiles({
      "a.ts": `import { statSync } from "node:fs";\n${tool("size", "() { return { twice: statSync('.', { bigint: true }).size * statSync('.', { bigint: true }).size }; }")}`,
    });
    expect(toolsOf(compilation)[0].outputSchema.properties.twice.type).toBe("string");
  });
});

describe("only what is needed is read", () => {
  test("tests, output and broken files that nothing uses are passed over", () => {
    const compilation = compileFiles({
      "a.ts": `import "./wrong.ts";\n${tool("a")}`,
      "wrong.ts": "export const n: number = absent;",
      "broken.ts": "export class A extends Unknown {{{",
      "a.test.ts": tool("b"),
      "tests/helper.ts": tool("c"),
      "generated/services/old.ts": `// Generated by mcpgen\n${tool("d")}`,
    });
    expect(namesIn(compilation)).toEqual(["a"]);
  });

  test("an everyday project loads neither Node's types nor the SDK's", () => {
    const { inputs, codes } = compileFiles({
      "a.ts": `import { readFile } from "node:fs/promises"; import type { Context } from "mcpgen";
        ${tool("a", "(path: string, signal: AbortSignal, context: Context): Promise<string> { return readFile(path, 'utf8'); }")}`,
    });
    expect(codes).toEqual([]);
    expect(
      [...inputs.files.keys()].filter((path) =>
        /node_modules\/@.*\/(fs|server)\b.*\.d\./.test(path),
      ),
    ).toEqual([]);
  });

  test("the inputs name all that could change the result, even when it fails", () => {
    const { root, inputs, servers } = compileFiles({
      "tsconfig.json": tsconfig({ module: "nodenext" }),
      "src/empty/readme.md": "",
      "src/untagged.ts": "export {};",
      "src/a.ts": `import type { T } from "./absent.js";\n${tool("a", "(t: T): void {}")}`,
    });
    expect(servers).toEqual([]);
    for (const path of ["tsconfig.json", "package.json", "src/untagged.ts"])
      expect(inputs.files.has(join(root, path))).toBe(true);
    expect(inputs.missing).toContain(join(root, "src/absent.ts"));
    expect(inputs.folders).toContain(join(root, "src/empty"));
  });

  test("the user's own files inside the output folder are sources, and ours are no inputs", () => {
    const files = {
      "src/services/mine.ts": tool("mine"),
      "src/server.ts": "// Generated by mcpgen",
    };
    const compilation = compileFiles(files, { servers: [{ out: "src" }] });
    expect(namesIn(compilation)).toEqual(["mine"]);
    expect(compilation.inputs.files.has(join(compilation.root, "src/server.ts"))).toBe(false);
  });

  test("a kept parse cache notices an edit", () => {
    const { root } = compileFiles({ "a.ts": tool("before") });
    writeFiles(root, { "a.ts": tool("edited") });
    expect(namesIn(compileFolder(root))).toEqual(["edited"]);
  });
});

describe("several servers", () => {
  test("do not serve, or mind, the tags of a class that they only depend on", () => {
    const files = {
      "admin.ts": `/** @scope admin */ export class Admin {
        constructor(/** @env KEY */ key: string) {}
        /** @tool write */ erase(): void {} }`,
      "open.ts": `import { Admin } from "./admin.ts";
        export class Open { constructor(admin: Admin) {} /** @tool read */ look(): void {} }`,
    };
    expect(namesIn(compileFiles(files, { servers: [{ include: ["open.ts"] }] }))).toEqual(["look"]);
  });

  test.each([
    ["!src/interal", ["include-not-found"]],
    ["!src/interal/**", ["include-not-found"]],
    ["src/b.ts", ["include-not-found"]],
    ["!./src/internal/", []],
    ["!**/*.stories.ts", []],
    ["!src/{internal,other}/*.ts", []],
  ])("an include of %s gives %j", (entry, codes) => {
    const files = { "src/a.ts": tool("open"), "src/internal/x.ts": tool("closed") };
    const { diagnostics } = compileFiles(files, { servers: [{ include: ["src", entry] }] });
    expect(diagnostics.map(({ code }) => code)).toEqual(codes);
  });

  const servers = [
    { name: "open", include: ["src/**", "!src/admin"], out: "out/open" },
    { name: "admin", include: ["src/{admin,root}"], out: "out/admin" },
  ];

  test("each have their own files, and may use the same names", () => {
    const compilation = compileFiles(
      { "src/a.ts": tool("same") + tool("open"), "src/admin/a.ts": tool("same") },
      { servers },
    );
    expect(compilation.servers.map((server) => namesIn({ server }))).toEqual([
      ["same", "open"],
      ["same"],
    ]);
  });
});

describe("running without a loader", () => {
  const helper = "export const n = 1; export interface T {}";

  test.each([
    ["enum", "export enum E { A }"],
    ["namespace", "export namespace N { export const a = 1; }"],
    ["parameter property", "export class C { constructor(private a: 1) {} }"],
    ["decorator", "const d = () => {}; @d export class C {}"],
    ["in .ts", `export { n } from "./helper.js";`],
    ["extension", `export const load = () => import("./helper");`],
    ["with `type`", `import { T } from "./helper.ts"; export let t: T;`],
    ["with `type`", `import { Mode } from "node:fs"; export let t: Mode;`],
    ["json", `import data from "./package.json"; export { data };`],
  ])("names the obstacle: %s", (words, code) => {
    const { server } = compileFiles({
      "helper.ts": helper,
      "deep.ts": code,
      "a.ts": `export * from "./deep.ts";\n${tool("a")}`,
    });
    expect(server.obstacles).toEqual([expect.stringContaining(words)]);
    expect(server.obstacles[0]).toContain("deep.ts:1");
  });

  test("minds nothing that is erased, or only imported for its types", () => {
    const { server } = compileFiles({
      "enums.ts": "export enum E { A }",
      "a.ts": `import type { E } from "./enums.js"; declare enum D {} namespace N { export type T = E; }\n${tool("a")}`,
    });
    expect(server.obstacles).toEqual([]);
  });
});

describe("the project of `npm init -y` and `tsc --init`", () => {
  async function initialized(type) {
    const root = makeProject({
      "package.json": JSON.stringify({ name: "fresh", type }),
      "a.ts": tool("a"),
    });
    await run(join(repository, "node_modules/.bin/tsc"), ["--init"], { cwd: root });
    return compileFolder(root);
  }

  test("is told to become an ES module, as tsc refuses its own sources", async () => {
    const { server } = await initialized("commonjs");
    expect(server.obstacles[0]).toContain('"type": "module"');
    expect(server.compiledMain).toBeUndefined();
  });

  test("then type-checks, with imports in .js", async () => {
    const compilation = await initialized("module");
    writeOutput(compilation);
    expect(compilation.server.compiledMain).toBe(join(compilation.root, "generated/main.js"));
    expect(compilation.server.files[0].text).toContain('"../../a.js"');
    expect(await typeErrors(compilation.root)).toEqual([]);
  });
});
