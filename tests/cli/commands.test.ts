import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { toolFile } from "../build/support.ts";
import { makeProject, mcpgen, scratchFolder, writeFiles } from "../support/project.ts";
import { mcpgenHere } from "./support.ts";

const notes = `import { writeFileSync } from "node:fs";
console.log("noise on import");
setInterval(() => {}, 1000);

export class Notes {
  readonly #owner: string;

  constructor(/** @env OWNER */ owner: string) {
    this.#owner = owner;
  }

  /**
   * Repeats a word.
   * @tool read
   */
  repeat(word: string, times = 1): string {
    process.stdout.write("noise in a call");
    return \`\${this.#owner}: \${word.repeat(times)}\`;
  }

  /**
   * Adds a note.
   * @tool write
   * @scope notes
   */
  addNote(text: string): { text: string } {
    return { text };
  }

  /**
   * @tool write
   * @confirm Erase {name}?
   */
  erase(name: string): void {
    writeFileSync(\`erased \${name}\`, "");
  }

  [Symbol.dispose](): void {
    writeFileSync("disposed", "");
  }
}`;

describe("the commands that run a server", () => {
  const root = makeProject({ "src/notes.ts": notes, ".env": "OWNER=Ada\n" });
  const json = async (args, options) => {
    const { status, stdout } = await mcpgen(root, [...args, "--json"], options);
    return { status, value: JSON.parse(stdout) };
  };
  let first;
  beforeAll(async () => {
    first = await mcpgen(root, ["list"]);
  });

  test("list builds first, shows what is off and why, and disposes the services", () => {
    expect(first.stdout).toMatch(/^repeat +read +Repeats a word\.$/m);
    expect(first.stdout).toMatch(
      /^add_note +write +Adds a note\.\n +scopes: notes\n +off: .*--modes/m,
    );
    expect(first.stdout).toContain("1 of 3 tools on.");
    expect(first.stderr).toContain("noise on import");
    expect(existsSync(join(root, "disposed"))).toBe(true);
  });

  test("list and status follow the flags, over the environment", async () => {
    const flags = ["--modes", "write", "--scopes", "notes"];
    const options = { env: { MCPGEN_MODES: "read" } };
    const { value: tools } = await json(["list", ...flags], options);
    expect(tools.filter(({ available }) => available).map(({ name }) => name)).toEqual([
      "add_note",
      "erase",
    ]);
    const { value } = await json(["status", ...flags], options);
    expect(value).toMatchObject({ name: "sample", version: "1.2.3", modes: ["write"] });
  });

  test("call prints text as it is, from any folder", async () => {
    const args = ["call", "repeat", '{"word":"a","times":2}', "--cwd", root];
    expect(await mcpgen("/", args)).toMatchObject({ status: 0, stdout: "Ada: aa\n" });
  });

  test("call reads stdin, and all of a long result arrives", async () => {
    const input = '\uFEFF{"word":"票","times":500000}\r\n';
    const { value } = await json(["call", "repeat", "--stdin"], { input, env: { OWNER: "Bo" } });
    expect(value).toEqual({ ok: true, data: `Bo: ${"票".repeat(500_000)}`, error: null });
  });

  test("a write is refused until its mode and scope are given", async () => {
    const call = ["call", "add_note", '{"text":"x"}'];
    expect(await json(call)).toMatchObject({
      status: 1,
      value: { ok: false, data: null, error: { code: "permission_denied" } },
    });
    expect(await json([...call, "--modes=write", "--scopes=*"])).toEqual({
      status: 0,
      value: { ok: true, data: { text: "x" }, error: null },
    });
  });

  test("a tool that asks first runs only with --yes", async () => {
    const call = ["call", "erase", '{"name":"all"}', "--modes", "write"];
    expect((await json(call)).value.error).toEqual({
      code: "confirmation_required",
      message: "erase did not run. It asks first: Erase all?\nTo accept, add --yes.",
    });
    expect(existsSync(join(root, "erased all"))).toBe(false);
    expect((await json([...call, "--yes"])).status).toBe(0);
    expect(existsSync(join(root, "erased all"))).toBe(true);
  });

  test("a log file has the call's line all the same", async () => {
    const log = join(root, "calls.log");
    await mcpgen(root, ["call", "repeat", "{}"], { env: { MCPGEN_LOG_FILE: log } });
    expect(JSON.parse(readFileSync(log, "utf8"))).toMatchObject({ outcome: "invalid_arguments" });
  });

  test("a failed call and a failed start are told on stderr, with no stack", async () => {
    const failed = await mcpgen(root, ["call", "repeat", "{}"]);
    expect(failed).toMatchObject({ status: 1, stdout: "" });
    expect(failed.stderr.match(/invalid_arguments.*/g)).toEqual([expect.stringContaining(": ")]);
    const unset = await mcpgen(root, ["status"], { env: { OWNER: "" } });
    expect(unset).toMatchObject({ status: 1, stdout: "" });
    expect(unset.stderr).toContain("OWNER");
    expect(unset.stderr).not.toContain("    at ");
  });
});

test("build tells of drift and of errors, in words and in JSON", async () => {
  const root = makeProject({ "one.ts": toolFile("one") });
  const missing = await mcpgenHere(root, ["build", "--check"]);
  expect(missing.status).toBe(1);
  expect(missing.stderr).toContain("missing: generated/main.ts");
  expect(existsSync(join(root, "generated"))).toBe(false);

  const built = await mcpgenHere(root, ["build", "--json"]);
  expect(JSON.parse(built.stdout)).toMatchObject({
    ok: true,
    servers: [{ out: "generated", main: "generated/main.ts", tools: 1 }],
  });
  expect((await mcpgenHere(root, ["build", "--check"])).status).toBe(0);

  writeFiles(root, { "one.ts": toolFile("one").replace("@tool read", "@tool") });
  const failed = await mcpgenHere(root, ["build"]);
  expect(failed).toMatchObject({ status: 1, stdout: "" });
  expect(failed.stderr).toContain("one.ts:4");
  const { stdout } = await mcpgenHere(root, ["build", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    diagnostics: [{ file: "one.ts", line: 4 }],
  });
});

test("a server with no main.ts is explained, and not run", async () => {
  const source = toolFile("one").replace("{\n", "{\n  constructor(_size: number) {}\n");
  const root = makeProject({ "one.ts": source });
  const built = await mcpgenHere(root, ["build"]);
  expect(built.status).toBe(0);
  expect(built.stdout).toContain("cannot make services.one");
  const served = await mcpgen(root, ["serve"]);
  expect(served.status).toBe(1);
  expect(served.stderr).toContain("cannot make services.one");
});

test("a project that lacks mcpgen is told to install it, and never sent to the registry", async () => {
  const root = scratchFolder();
  writeFiles(root, { "one.ts": toolFile("one") });
  const { status, stdout } = await mcpgenHere(root, ["build"]);
  expect(status).toBe(0);
  expect(stdout).toContain("Install it first: npm install ");
  expect(stdout).not.toContain("npx");
  expect(existsSync(join(root, "node_modules"))).toBe(false);
});

test("a @worker with an enum runs in a CommonJS project", async () => {
  const root = makeProject({
    "package.json": "{}",
    "tsconfig.json": '{ "compilerOptions": { "module": "nodenext" } }',
    ".env/pyvenv.cfg": "",
    "spin.ts": `import { isMainThread } from "node:worker_threads";
      enum Place { Main = "main", Thread = "thread" }
      /** @tool read
       * @worker */
      export function spin(): string { return isMainThread ? Place.Main : Place.Thread; }`,
  });
  expect(await mcpgen(root, ["call", "spin"])).toMatchObject({ status: 0, stdout: "thread\n" });
});
