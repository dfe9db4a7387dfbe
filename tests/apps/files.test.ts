import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { connect, connections, errorOf, open } from "../support/clients.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";
import { codeOf, dataOf, mainOf, toolNames } from "./support.ts";

const main = mainOf("files");
const base = scratchFolder();
const workspace = join(base, "workspace");
/** Its name starts with the workspace's, which a check by prefix would let through. */
const outside = join(base, "workspace-private");
const target = { main, env: { FILES_WORKSPACE: workspace, MCPGEN_MODES: "read,write" } };
const accept = () => ({ action: "accept", content: {} });
const inside = (path) => join(workspace, path);

let client;
beforeAll(async () => {
  writeFiles(outside, { "secret.txt": "top secret" });
  writeFiles(workspace, { "docs/a.txt": "alpha" });
  const links = {
    "out-file": join(outside, "secret.txt"),
    "out-folder": outside,
    "docs/up": "../..",
    dangling: join(outside, "new.txt"),
    "dangling-folder": join(outside, "new-folder"),
    chain: "out-folder",
    loop: "loop",
    "in-folder": "docs",
  };
  for (const [path, to] of Object.entries(links)) fs.symlinkSync(to, inside(path));
  client = await connect("v1", target, { elicit: accept });
});

function expectOutsideUntouched() {
  expect(fs.readdirSync(base).sort()).toEqual(["workspace", "workspace-private"]);
  expect(fs.readdirSync(outside)).toEqual(["secret.txt"]);
  expect(fs.readFileSync(join(outside, "secret.txt"), "utf8")).toBe("top secret");
}

test("with nothing set, it reads a folder in the home folder, wherever it is started", async () => {
  const home = scratchFolder();
  writeFiles(home, { "mcp-workspace/hello.txt": "Hello" });
  const reader = await connect("v2 modern", { main, cwd: "/", env: { HOME: home } });
  expect(await toolNames(reader)).toEqual(["list_files", "read_file"]);
  expect(await dataOf(reader, "read_file", { path: "hello.txt" })).toEqual({
    text: "Hello",
    size: 5,
  });
  expect(await codeOf(reader, "write_file", { path: "x", content: "" })).toBe("permission_denied");
});

describe("the workspace's edge", () => {
  test.each([
    "..",
    "../workspace-private/secret.txt",
    "../workspace/docs/a.txt",
    "docs/../../workspace-private/secret.txt",
    join(outside, "secret.txt"),
    inside("docs/a.txt"),
    "out-folder/secret.txt",
    "out-folder/missing/new.txt",
    "out-folder/secret.txt/below",
    "docs/up/workspace-private/secret.txt",
    "dangling-folder/new.txt",
    "chain/secret.txt",
    "loop/x",
  ])("no tool reaches %s", async (path) => {
    for (const tool of ["list_files", "read_file", "delete_file"]) {
      expect(await codeOf(client, tool, { path })).toBe("outside_workspace");
    }
    expect(await codeOf(client, "write_file", { path, content: "x" })).toBe("outside_workspace");
    expectOutsideUntouched();
  });

  test.each(["out-file", "out-folder", "dangling", "loop"])("%s is not followed", async (path) => {
    expect(await codeOf(client, "list_files", { path })).toBe("outside_workspace");
    expect(await codeOf(client, "read_file", { path })).toBe("outside_workspace");
    expect(await codeOf(client, "write_file", { path, content: "x" })).toBe("outside_workspace");
    expectOutsideUntouched();
  });

  test("a link that stays inside is followed", async () => {
    await dataOf(client, "write_file", { path: "in-folder/b.txt", content: "beta" });
    expect(fs.readFileSync(inside("docs/b.txt"), "utf8")).toBe("beta");
  });

  test("deleting a link leaves its target", async () => {
    fs.symlinkSync(join(outside, "secret.txt"), inside("doomed"));
    await dataOf(client, "delete_file", { path: "doomed" });
    expect(fs.readdirSync(workspace)).not.toContain("doomed");
    expectOutsideUntouched();
  });

  test("no mix of names reads or writes outside, or shows where the workspace is", async () => {
    const links = ["out-file", "out-folder", "up", "dangling", "chain", "loop", "in-folder"];
    const names = ["..", ".", "", "docs", "workspace-private", "secret.txt", "\\", ...links];
    const paths = fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(paths, async (parts) => {
        const path = parts.join("/");
        const replies = JSON.stringify([
          await client.call("read_file", { path }),
          await client.call("write_file", { path, content: "x" }),
        ]);
        expect(replies).not.toContain("top secret");
        expect(replies).not.toContain(base);
        expect(replies).not.toContain("tool_execution_failed");
        expectOutsideUntouched();
      }),
      { seed: 2, numRuns: 200 },
    );
  });
});

describe("errors", () => {
  beforeAll(() => {
    writeFiles(workspace, {
      "image.png": Buffer.from([0x89, 0x50, 0]),
      "latin1.txt": Buffer.from([0xe9]),
    });
    execFileSync("mkfifo", [inside("pipe")]);
  });

  test.each([
    ["read_file", "missing.txt", "not_found"],
    ["list_files", "missing", "not_found"],
    ["delete_file", "missing.txt", "not_found"],
    ["read_file", "docs", "is_a_folder"],
    ["write_file", "docs", "is_a_folder"],
    ["write_file", "new-folder/", "is_a_folder"],
    ["delete_file", "docs", "is_a_folder"],
    ["delete_file", ".", "is_a_folder"],
    ["list_files", "docs/a.txt", "not_a_folder"],
    ["write_file", "docs/a.txt/below", "not_a_folder"],
    ["read_file", "image.png", "binary_file"],
    ["read_file", "latin1.txt", "binary_file"],
    ["read_file", "pipe", "not_a_file"],
    ["write_file", "pipe", "not_a_file"],
    ["read_file", "a\0b", "invalid_path"],
    ["write_file", "n".repeat(300), "invalid_path"],
  ])("%s of %j is %s, with no host path", async (tool, path, code) => {
    const result = await client.call(tool, { path, ...(tool === "write_file" && { content: "" }) });
    expect(errorOf(result).code).toBe(code);
    expect(JSON.stringify(result)).not.toMatch(/mcpgen-\w{6}|FILES_WORKSPACE/);
  });
});

describe("reading", () => {
  test("a long file comes in parts that split no character", async () => {
    const whole = "a€😀\r\n".repeat(20_000);
    writeFiles(workspace, { "long.txt": `\uFEFF${whole}` });
    const parts = [];
    for (let offset = 0; offset !== undefined;) {
      const { text, nextOffset } = await dataOf(client, "read_file", { path: "long.txt", offset });
      parts.push(text);
      offset = nextOffset;
    }
    expect(parts).toHaveLength(4);
    expect(parts.join("")).toBe(whole);
    for (const offset of [5, 1e9]) {
      expect(await codeOf(client, "read_file", { path: "long.txt", offset })).toBe("bad_offset");
    }
  });

  test("a folder comes in pages", async () => {
    writeFiles(workspace, { "paged/a": "1", "paged/b/c": "", "paged/d": "123" });
    const first = await dataOf(client, "list_files", { path: "paged", limit: 2 });
    expect(first).toMatchObject({
      entries: [
        { name: "a", kind: "file", size: 1 },
        { name: "b", kind: "folder" },
      ],
      next: "b",
    });
    expect(await dataOf(client, "list_files", { path: "paged", after: first.next })).toEqual({
      entries: [{ name: "d", kind: "file", size: 3, modified: expect.stringMatching(/^\d{4}-/) }],
    });
  });
});

describe("writing", () => {
  test.each([0o600, 0o755, 0o666])("keeps mode %d", async (mode) => {
    writeFiles(workspace, { "kept.sh": "old" });
    fs.chmodSync(inside("kept.sh"), mode);
    await dataOf(client, "write_file", { path: "kept.sh", content: "new" });
    expect(fs.statSync(inside("kept.sh")).mode & 0o777).toBe(mode);
    expect(fs.readFileSync(inside("kept.sh"), "utf8")).toBe("new");
  });

  test("replaces a file whole, and leaves no draft", async () => {
    const path = "deep/new/busy.txt";
    await dataOf(client, "write_file", { path, content: "before" });
    const earlyReader = fs.openSync(inside(path));
    const versions = ["a", "b", "c", "d"].map((letter) => letter.repeat(200_000));
    await Promise.all(versions.map((content) => dataOf(client, "write_file", { path, content })));

    expect(fs.readFileSync(earlyReader, "utf8")).toBe("before");
    fs.closeSync(earlyReader);
    expect(versions).toContain(fs.readFileSync(inside(path), "utf8"));
    expect(fs.readdirSync(inside("deep/new"))).toEqual(["busy.txt"]);
  });
});

describe("deleting", () => {
  test.each(connections)("asks the $client client over $transport first", async (connection) => {
    const questions = [];
    const answers = [{ action: "decline" }, accept()];
    const elicit = ({ message }) => answers[questions.push(message) - 1];
    const asked = await open(connection, target, { elicit });
    writeFiles(workspace, { "old.txt": "" });

    expect(await codeOf(asked, "delete_file", { path: "old.txt" })).toBe("confirmation_declined");
    expect(fs.existsSync(inside("old.txt"))).toBe(true);
    await dataOf(asked, "delete_file", { path: "old.txt" });
    expect(fs.existsSync(inside("old.txt"))).toBe(false);
    expect(questions[0]).toMatch(/^Delete "?old\.txt"?\?/);
  });

  test("does nothing for a client that cannot ask", async () => {
    const mute = await connect("v1", target);
    expect(await codeOf(mute, "delete_file", { path: "docs/a.txt" })).toBe("confirmation_required");
    expect(fs.existsSync(inside("docs/a.txt"))).toBe(true);
  });
});
