import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HostConfig } from "../../src/cli/install/config.ts";
import { remoteEntry } from "../../src/cli/install/entry.ts";
import { hosts } from "../../src/cli/install/hosts.ts";
import { startNode } from "../support/clients.ts";
import { bin, makeProject, mcpgen, scratchFolder, writeFiles } from "../support/project.ts";
import { readJson } from "./support.ts";

const home = scratchFolder();
const env = { HOME: home, XDG_CONFIG_HOME: "", APPDATA: "" };
const root = makeProject({
  "package.json": '{ "name": "@acme/crm", "type": "module" }',
  ".env": "CRM_KEY=open-sesame-42\nMCPGEN_HTTP=0\n",
  "src/crm.ts": `export class Crm {
    constructor(/** @env CRM_KEY */ private readonly key: string) {}
    /** @tool read */ count(): number { return this.key.length; }
    /** @tool write @scope admin */ reset(): void {}
  }`,
});
const install = (...args) => mcpgen(root, ["install", ...args], { env });
const read = (...path) => readFileSync(join(...path), "utf8");

describe("the command", () => {
  test("adds a working entry beside the others, with no secret, and takes it out", async () => {
    const before = '{\n\t// mine\n\t"servers": {\n\t\t"other": { "command": "x" } // too\n\t}\n}\n';
    writeFiles(root, { ".vscode/mcp.json": before });
    const { status, stdout } = await install("vscode");
    expect(stdout).toContain("It lists 1 tool: count");
    expect(stdout).toContain("Off: 1 tool, needing modes read,write and scopes admin");
    expect(status).toBe(0);

    const after = read(root, ".vscode/mcp.json");
    expect(after).toContain('"other": { "command": "x" }, // too\n\t\t"crm": {');
    expect(after).toContain(join(root, ".env"));
    expect(after).not.toContain("sesame");
    await install("vscode", "--remove");
    expect(read(root, ".vscode/mcp.json")).toBe(before);
  });

  test("passes modes and scopes on, in TOML too", async () => {
    const { stdout } = await install("codex", "--modes", "read,write", "--scopes", "*", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ name: "crm", tools: ["count", "reset"] });
    expect(read(root, ".codex/config.toml")).toMatch(/^\[mcp_servers.crm\]\ncommand = /);
  });

  test("fails where only this shell has a variable that the server needs", async () => {
    const bare = makeProject({ "src/crm.ts": read(root, "src/crm.ts") });
    const result = await mcpgen(bare, ["install", "workbuddy"], { env: { ...env, CRM_KEY: "x" } });
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining("CRM_KEY") });
    expect(readJson(home, ".workbuddy/mcp.json").mcpServers.sample.command).toBe(process.execPath);
  });

  test("works beside a folder called .env", async () => {
    const python = makeProject({
      ".env/pyvenv.cfg": "",
      "src/a.ts": "/** @tool read */ export function ping(): void {}",
    });
    const { status, stdout } = await mcpgen(python, ["install", "cursor"], { env });
    expect([status, stdout]).toEqual([0, expect.stringContaining("It lists 1 tool: ping")]);
  });

  test("tries a remote server, with the key that the host will send", async () => {
    const server = startNode([bin, "serve", "--http", "0"], {
      cwd: root,
      env: { MCPGEN_API_KEY: "a-long-enough-bearer-key" },
    });
    const [, url] = await server.logged(/"address":"([^"]+)"/);
    expect((await install("gemini", "--url", url)).stdout).toContain("wants a sign-in");
    const keyed = await mcpgen(root, ["install", "gemini", "--url", url, "--key-env", "CRM"], {
      env: { ...env, CRM: "a-long-enough-bearer-key" },
    });
    expect(keyed.stdout).toContain("It lists 1 tool: count");
    expect(readJson(root, ".gemini/settings.json")).toEqual({
      mcpServers: { crm: { httpUrl: url, headers: { Authorization: "Bearer ${CRM}" } } },
    });
  });

  test("--print and a bad mode write nothing", async () => {
    const { stdout } = await install("claude-code", "--print");
    expect(JSON.parse(stdout).mcpServers.crm).toMatchObject({ type: "stdio" });
    const { status, stderr } = await install("claude-code", "--modes", "wirte");
    expect([status, stderr]).toEqual([1, expect.stringContaining("--modes")]);
    expect(existsSync(join(root, ".mcp.json"))).toBe(false);
  });
});

describe("a host's file", () => {
  function cursorWith(content) {
    const folder = scratchFolder();
    writeFiles(folder, { ".cursor/mcp.json": content });
    const ours = { command: "node", args: ["serve", "--cwd", folder] };
    return { folder, ours, config: new HostConfig(hosts.cursor, folder, "crm") };
  }
  const holding = (crm) => JSON.stringify({ mcpServers: { crm } });

  test.each([
    ['{ "mcpServers": {', "close brace expected on line 1"],
    ['{ "mcpServers": [] }', '"mcpServers" is not an object'],
    [Buffer.from('{ "a": "caf\xe9" }', "latin1"), "not saved as UTF-8"],
    [holding({ command: "python", env: { KEY: "1" } }), "not this project's"],
    [holding({ command: "node", args: ["serve", "--cwd", home] }), "not this project's"],
    [holding({ url: "https://example.com", headers: { Key: "1" } }), "not this project's"],
  ])("is left alone: %#", (content, message) => {
    const { config, ours } = cursorWith(content);
    expect(() => config.update(ours, {})).toThrow(message);
    expect(() => config.update(undefined, {})).toThrow(message);
    expect(readFileSync(config.file)).toEqual(Buffer.from(content));
  });

  test("keeps what the user added to our entry, but nothing of a forced-out one", () => {
    const moved = { command: "old", args: ["serve", "--cwd", join(home, "gone")], timeout: 9 };
    const { config, ours } = cursorWith(holding(moved));
    expect([config.update(ours, {}), config.update(ours, {})]).toEqual([true, false]);
    expect(config.read()).toEqual({ ...ours, timeout: 9 });

    const other = cursorWith(holding({ url: "https://example.com", headers: { Key: "1" } })).config;
    other.update({ url: "https://example.org" }, { force: true });
    expect(other.read()).toEqual({ url: "https://example.org" });
  });

  test("replaces a remote entry only if this project wrote it", () => {
    const theirs = { url: "https://example.com/theirs" };
    const { config, ours, folder } = cursorWith(holding(theirs));
    writeFiles(folder, { "node_modules/.package-lock.json": "{}" });
    const remote = { url: "https://example.org" };
    for (const entry of [ours, remote]) {
      expect(() => config.update(entry, {})).toThrow("not this project's");
    }
    expect(config.read()).toEqual(theirs);

    config.update(remote, { force: true });
    for (const entry of [{ url: "https://example.org/mcp" }, ours, remote]) {
      config.update(entry, {});
      expect(config.read()).toEqual(entry);
    }
  });

  test("stays a link, and private", () => {
    const folder = scratchFolder();
    writeFiles(folder, { "dotfiles.json": "{}" });
    chmodSync(join(folder, "dotfiles.json"), 0o600);
    symlinkSync("dotfiles.json", join(folder, ".mcp.json"));
    new HostConfig(hosts["claude-code"], folder, "crm").update({ url: "u" }, {});
    expect(lstatSync(join(folder, ".mcp.json")).isSymbolicLink()).toBe(true);
    expect(statSync(join(folder, "dotfiles.json")).mode & 0o777).toBe(0o600);
    expect(readJson(folder, "dotfiles.json")).toEqual({ mcpServers: { crm: { url: "u" } } });
  });

  const url = "https://example.com/mcp";
  const bearer = (key) => ({ headers: { Authorization: `Bearer ${key}` } });

  test.each([
    ["claude-code", { type: "http", url, ...bearer("${KEY}") }],
    ["cursor", { url, ...bearer("${env:KEY}") }],
    ["vscode", { type: "http", url, ...bearer("${env:KEY}") }],
    ["codex", { url, bearer_token_env_var: "KEY" }],
    ["gemini", { httpUrl: url, ...bearer("${KEY}") }],
  ])("%s gets a remote entry in its own form, which can be removed", (host, expected) => {
    const config = new HostConfig(hosts[host], scratchFolder(), "crm");
    config.update(remoteEntry(hosts[host], url, "KEY"), {});
    expect(config.read()).toEqual(expected);
    config.update(undefined, {});
    expect(config.read()).toBeUndefined();
  });

  test.each([
    ["cursor", "https://me:pass@example.com", undefined, "holds a secret"],
    ["cursor", `${url}?api_key=1`, undefined, "holds a secret"],
    ["cursor", "example.com", undefined, "http or https"],
    ["cursor", url, "sk-1234", "not the key"],
    ["claude-desktop", url, undefined, "Connectors"],
    ["workbuddy", url, "KEY", "Set it in the app"],
  ])("refuses a remote entry: %#", (host, address, key, message) => {
    expect(() => remoteEntry(hosts[host], address, key)).toThrow(message);
  });
});
