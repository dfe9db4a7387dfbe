// quality and diff, which look at a project and change nothing in it.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { renderMarkdown } from "../../src/cli/quality/report.ts";
import { checkHostLimits } from "../../src/cli/quality/surface.ts";
import { buildIn } from "../build/support.ts";
import { mcpgenHere } from "../cli/support.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { changeTimes, commitAll } from "./support.ts";

const users = `export interface User { name: string; friends: User[] }
export enum Level { Low, High }
export class Users {
  /**
   * Find a user.
   * @tool read
   * @param name - Their name.
   * @param level - How hard to look.
   */
  find(name: string, level: Level): User { return { name: name + level, friends: [] }; }
  /** Remove all. @tool write @scope admin */
  clear(): void {}
  /** @resource users://me */
  me(): { id: string } { return { id: "" }; }
}`;

const files = {
  "package.json": JSON.stringify({
    name: "sample",
    type: "module",
    scripts: { pretest: "touch written", test: "node --test" },
  }),
  ".gitignore": "node_modules\n",
  ".env.example": "",
  "src/users.ts": users,
  "tests/a.test.js": 'import { statSync } from "node:fs"; statSync("src/users.ts");',
};

async function unchanging(root, ...args) {
  const before = changeTimes(root);
  const result = await mcpgenHere(root, args);
  expect(changeTimes(root)).toEqual(before);
  return result;
}

describe("quality", () => {
  async function quality(root) {
    const { status, stdout } = await unchanging(root, "quality");
    const report = JSON.parse(stdout);
    const troubled = report.checks.filter((check) => check.status !== "PASS");
    const summary = Object.fromEntries(troubled.map((check) => [check.name, check.status]));
    return { status, report, summary };
  }

  test("passes a sound project, and fails it for each serious fault", async () => {
    const root = makeProject(files);
    await buildIn(root);
    commitAll(root);
    const sound = await quality(root);
    expect(sound).toMatchObject({ status: 0, report: { status: "PASS" } });
    expect(sound.report.tools.map(({ name }) => name)).toEqual(["find", "clear"]);
    expect(sound.report.tools[0].bytes).toBeGreaterThan(sound.report.tools[0].tokens);

    writeFiles(root, {
      "src/users.ts": `${users.replace("Find a", "Get a")}\nexport const n: number = "1";`,
      "tests/a.test.js": 'throw new Error("Wrong sum");',
      ".env": "DB_PASSWORD=hunter2hunter2\n",
    });
    commitAll(root);
    const { status, summary, report } = await quality(root);
    expect(summary).toEqual({ generated: "FAIL", types: "FAIL", tests: "FAIL", secrets: "FAIL" });
    expect(status).toBe(1);
    const markdown = renderMarkdown(report);
    expect(markdown).toMatch(/^# Quality: FAIL[^]*\| tests \| FAIL \|[^]*Wrong sum/);
    expect(markdown).not.toContain("hunter2");
  });

  test("only warns about a young project, whose tests wait for a build", async () => {
    const root = makeProject({
      "package.json": files["package.json"],
      "tsconfig.json": JSON.stringify({
        compilerOptions: { module: "nodenext", noEmit: true, allowImportingTsExtensions: true },
      }),
      "src/a.ts":
        "/** @tool execute */ export function launch(code: string): string { return code; }",
      "tests/a.test.ts":
        'import { createServer } from "../src/generated/server.ts"; createServer();',
    });
    const { status, summary, report } = await quality(root);
    const names = ["generated", "types", "tests", "exampleConfig", "git", "descriptions", "guards"];
    expect(summary).toEqual(Object.fromEntries(names.map((name) => [name, "WARNING"])));
    expect([status, report.status]).toEqual([0, "WARNING"]);
  });

  test("reports a build error with its place and remedy", async () => {
    const root = makeProject({ "src/a.ts": "\n/** @tool */ export function a(): void {}" });
    const { status, report } = await quality(root);
    expect([status, report.checks[0].findings]).toEqual([
      1,
      [
        {
          status: "FAIL",
          message: expect.stringMatching(/^src.a.ts:2: /),
          remedy: expect.any(String),
        },
      ],
    ]);
  });

  test.each([
    [0, 0],
    [1, 4],
  ])("%i past each host limit gives %i warnings", (over, warnings) => {
    const large = {
      name: "t".repeat(54 + over),
      description: "d".repeat(2048 + over),
      inputSchema: { a: "a".repeat(4992 + over) },
    };
    const others = Array.from({ length: 39 + over }, () => ({ name: "t", inputSchema: {} }));
    const manifest = { tools: [large, ...others] };
    expect([...checkHostLimits({ name: "crm", manifest })]).toHaveLength(warnings);
  });
});

describe("diff", () => {
  test("compares the sources with a commit's manifest", async () => {
    const root = makeProject(files);
    await buildIn(root);
    expect((await mcpgenHere(root, ["diff"])).stderr).toContain("needs a git repository");
    commitAll(root);
    expect((await mcpgenHere(root, ["diff", "nope"])).stderr).toContain("no commit called nope");

    writeFiles(root, { "src/users.ts": users.replace("Find a", "Get a") });
    expect(await unchanging(root, "diff")).toMatchObject({
      status: 0,
      stdout: "Safe\n  tool find: has a new description\n",
    });

    const wider = users
      .replace("friends: User[]", "friends: User[]; email?: string")
      .replace("{ id: string }", "{ id: string; phone?: string }")
      .replace("Low, High", "Low")
      .replace(" @scope admin", "");
    writeFiles(root, { "src/users.ts": wider });
    const { status, stdout } = await unchanging(root, "diff", "HEAD", "--format", "markdown");
    const [exposure, breaking] = stdout.split("###").slice(1);
    expect(exposure).toContain("- **tool find**: result field `email` now leaves the server");
    expect(exposure).toContain("- **tool clear**: no longer needs the scope `admin`");
    expect(exposure).toContain("- **resource me**: result field `phone` now leaves the server");
    expect(breaking).toContain("argument `level`");
    expect(status).toBe(1);
  });

  test("follows a server to a new folder, and reports one that is gone", async () => {
    const config = (...servers) => ({ "mcpgen.config.json": JSON.stringify({ servers }) });
    const root = makeProject({
      ...files,
      ...config({ name: "crm", out: "old/crm" }, { name: "spare", out: "old/spare" }),
      "old/site/manifest.json": '{ "name": "A web app" }',
    });
    await buildIn(root);
    commitAll(root);
    rmSync(join(root, "old"), { recursive: true });
    writeFiles(root, {
      ...config({ name: "crm", out: "new" }),
      "src/users.ts": users.replace(" @scope admin", ""),
    });
    const { changes } = JSON.parse((await mcpgenHere(root, ["diff", "--json"])).stdout);
    const alarms = changes.filter(({ severity }) => severity !== "safe");
    expect(alarms.map(({ subject, message }) => `${subject} ${message}`)).toEqual([
      "crm: tool clear no longer needs the scope `admin`",
      "spare: tool find was removed",
      "spare: tool clear was removed",
      "spare: resource me was removed",
    ]);
  });
});
