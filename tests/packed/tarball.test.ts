import { existsSync, globSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { packer } from "../../src/cli/bundle/mcpb.ts";
import { repository, run, writeFiles } from "../support/project.ts";
import { connect, readJson } from "../toolkit/support.ts";
import { copyCheckout, newMachine } from "./support.ts";

const { folder, home, env, succeed } = newMachine();
const checkout = join(folder, "checkout");
const library = join(folder, "library");
const slow = { timeout: 300_000 };

/** The one that the tutorial installs. Other projects borrow its node_modules. */
const mcpgen = (cwd, ...args) => succeed(cwd, join(library, "node_modules/.bin/mcpgen"), ...args);

beforeAll(async () => {
  symlinkSync(join(repository, "node_modules"), join(copyCheckout(checkout), "node_modules"));
  await succeed(checkout, "npm", "pack", "--pack-destination", folder);
});

test("the tutorial, step by step", slow, async () => {
  const page = readFileSync(join(repository, "docs/tutorial.md"), "utf8");
  let cwd = folder;
  const printed = [];
  for (const [, info, body] of page.matchAll(/^```(.+)\n([^]*?)^```$/gm)) {
    const file = /file=(\S+)/.exec(info)?.[1];
    if (file) writeFiles(cwd, { [file]: body });
    const shown = info === "json" ? [body] : [];
    for (const json of shown) expect(JSON.parse(printed.at(-1))).toEqual(JSON.parse(json));

    for (const line of info === "sh" ? body.trim().split("\n") : []) {
      const failure = /# fails: (.*)/.exec(line)?.[1];
      const { status, stdout, stderr } = await run("sh", ["-c", line], { cwd, env });
      expect(status, `${line}\n${stdout}${stderr}`).toBe(failure ? 1 : 0);
      expect(stdout + stderr).toContain(failure ?? "");
      if (line.startsWith("cd ")) cwd = join(cwd, line.slice(3));
      printed.push(stdout);
    }
  }

  expect(readJson(library, ".project-state.json")).toMatchObject({
    schemaVersion: 1,
    name: "library",
    packageName: "library",
    template: "calculator",
    lifecycle: "validated",
    git: true,
    lastValidation: { status: "PASS" },
  });
  expect(printed).toContainEqual(expect.stringContaining("# Quality: PASS"));
});

test("the tutorial's .mcpb unpacks to a server that only reads until told otherwise", async () => {
  const unpacked = join(folder, "unpacked");
  await succeed(library, "npx", "--yes", packer, "unpack", "library.mcpb", unpacked);
  const { server, user_config: settings } = readJson(unpacked, "manifest.json");
  const toolsWith = async (chosen) => {
    const fill = (_, key) => chosen[key] ?? settings[key].default;
    const config = JSON.stringify(server.mcp_config).replace("${__dirname}", unpacked);
    const client = await connect(JSON.parse(config.replaceAll(/\$\{user_config\.(\w+)\}/g, fill)));
    return (await client.listTools()).tools.map(({ name }) => name);
  };
  expect(await toolsWith({})).toEqual(["find_books"]);
  const allowed = { MCPGEN_MODES: "read,write", MCPGEN_SCOPES: "loans" };
  expect(await toolsWith(allowed)).toEqual(["find_books", "lend_book"]);
});

test("a host's entry serves later edits, with the tarball and npx's copy gone", async () => {
  for (const gone of [...globSync(join(folder, "*.tgz")), join(home, ".npm/_npx")]) {
    rmSync(gone, { recursive: true });
  }
  writeFiles(library, {
    "src/hours.ts": `/** @tool read */ export function hours(): string { return "9 to 5"; }`,
  });
  const client = await connect(readJson(library, ".mcp.json").mcpServers.library);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).toSorted()).toEqual(["find_books", "hours", "lend_book"]);
});

test.each([
  ["calculator", "calculate", { operation: "multiply", a: 6, b: 7 }, "42"],
  ["files", "list_files", {}, "entries"],
  ["notes", "search_notes", {}, "[]"],
  ["connector", "list_approvals", {}, "AP-1001"],
  ["reports", "analyze_sales", { source: "sample" }, "5000"],
])("%s: create, test, call, install, bundle", slow, async (type, name, args, expected) => {
  const root = join(folder, `my ${type}`);
  await mcpgen(folder, "create", root, "--type", type, "--no-install", "--no-git");
  expect(existsSync(join(root, ".git"))).toBe(false);
  symlinkSync(join(library, "node_modules"), join(root, "node_modules"));

  await mcpgen(root, "validate");
  expect(await succeed(root, "npm", "test")).toMatch(/pass [1-9]/);
  expect(await mcpgen(root, "call", name, JSON.stringify(args))).toContain(expected);
  expect(await mcpgen(root, "install", "claude-desktop")).toContain(name);

  const away = join(folder, `away ${type}`, "server.mjs");
  await mcpgen(root, "bundle", "--out", away);
  const settings = parseEnv(readFileSync(join(root, ".env"), "utf8"));
  renameSync(root, `${root} moved`);
  const client = await connect({ args: [away], env: { HOME: home, ...settings } });
  expect(client.getServerVersion()).toMatchObject({ name: `my-${type}`, version: "0.1.0" });
  const result = await client.callTool({ name, arguments: args });
  expect(result.isError).toBeFalsy();
  expect(result.content[0].text).toContain(expected);
});

test("from a checkout's source, validate runs the mcpgen that the project has", async () => {
  const source = ["-C", "mcpgen-source", join(checkout, "src/bin.ts")];
  expect(await succeed(library, "node", ...source, "validate")).toContain("PASS server");
});

test("from a checkout, init gives a project the package that npm pack makes", async () => {
  const root = join(folder, "existing");
  writeFiles(root, { "package.json": '{\n\t"name": "existing"\n}\n' });
  await succeed(root, "node", join(checkout, "dist/bin.js"), "init");
  const vendored = readJson(root, "package.json").dependencies.mcpgen.replace("file:", "");
  const listing = async (at) => (await succeed(at, "tar", "-tzf", vendored)).split("\n").toSorted();
  expect(await listing(root)).toContain("package/dist/bin.js");
  expect(await listing(root)).toEqual(await listing(library));
});
