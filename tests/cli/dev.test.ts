import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { toolFile } from "../build/support.ts";
import { startNode } from "../support/clients.ts";
import { bin, makeProject, mcpgen, writeFiles } from "../support/project.ts";

const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });
const eras = { old: {}, modern: { versionNegotiation: { mode: { pin: "2026-07-28" } } } };

const service = (ending) => `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { word } from "./word.${ending}";
console.log("noise");

export class Speaker {
  /** @tool read */
  speak(): string {
    return word + (process.env["MARK"] ?? "");
  }

  /** @tool read */
  async linger(): Promise<string> {
    appendFileSync("events", "lingering;");
    while (!existsSync("release")) await setTimeout(10);
    return word;
  }

  [Symbol.dispose](): void {
    appendFileSync("events", \`disposed \${word};\`);
  }
}`;
const say = (word) => ({ "src/word.ts": `export const word: string = "${word}";` });

/** A client that fetches the list only when it is told of a change. */
function listeningClient(era) {
  const seen = { tools: [] };
  const onChanged = (_, tools) => (seen.tools = tools?.map(({ name }) => name) ?? []);
  const listChanged = { tools: { onChanged, debounceMs: 0 } };
  const client = new Client({ name: "test", version: "1" }, { ...eras[era], listChanged });
  onTestFinished(() => client.close());
  const call = async (name) => (await client.callTool({ name })).content[0].text;
  return { client, seen, call };
}

function collect(stream) {
  let text = "";
  stream.on("data", (chunk) => (text += chunk));
  return () => text;
}

test.for([
  ["old", "module", "ts"],
  ["modern", "commonjs", "js"],
])(
  "on stdio, a client of the %s era stays through edits to a %s project",
  async ([era, type, ending]) => {
    const root = makeProject({
      "package.json": JSON.stringify({ type }),
      "src/speaker.ts": service(ending),
      events: "",
      ...say("first"),
    });
    const events = () => readFileSync(join(root, "events"), "utf8");
    const { client, seen, call } = listeningClient(era);
    const command = {
      command: process.execPath,
      args: [bin, "dev", "--stdio"],
      cwd: root,
      env: { ...process.env, MCPGEN_HTTP: "0" },
    };
    const transport = new StdioClientTransport({ ...command, stderr: "pipe" });
    const log = collect(transport.stderr);
    await client.connect(transport);
    // A client may start the server once more, only to learn its era.
    writeFiles(root, { events: "" });

    const lingering = call("linger");
    await eventually(events).toBe("lingering;");
    writeFiles(root, say("second"));
    await eventually(() => call("speak")).toBe("second");
    expect(events()).toBe("lingering;");
    writeFiles(root, { release: "" });
    expect(await lingering).toBe("first");
    await eventually(events).toContain("disposed first;");

    writeFiles(root, { "src/one.ts": toolFile("one").replace("@tool read", "@tool") });
    await eventually(log).toMatch(/one\.ts:4[^]*Still serving/);
    writeFiles(root, { "src/one.ts": `${toolFile("one")}throw new Error("bad import");` });
    await eventually(log).toMatch(/bad import[^]*Still serving/);
    expect(await call("speak")).toBe("second");

    writeFiles(root, {
      "src/one.ts": `enum Late { One = 1 }\n${toolFile("one", { answer: "Late.One" })}`,
    });
    await eventually(() => seen.tools).toContain("one");
    expect(log()).not.toContain("Restart");
    writeFiles(root, { ".env": "MARK=!\nMCPGEN_MODES=write", ...say("last") });
    await eventually(() => call("speak")).toBe("last!");
    await eventually(log).toContain("Restart to apply");
    await client.close();
    await eventually(events).toContain("disposed last;");
  },
);

test("on HTTP it waits for a first good build, and tells clients of both eras", async () => {
  const root = makeProject({ "src/one.ts": "/** @tool */ export function one(): void {}" });
  const dev = startNode([bin, "dev", "--http", "0"], { cwd: root });
  await dev.logged(/Waiting for a change/);
  writeFiles(root, { "src/one.ts": toolFile("one") });
  const url = new URL((await dev.logged(/"address":"([^"]+)"/))[1]);

  const clients = Object.keys(eras).map(listeningClient);
  for (const { client } of clients) await client.connect(new StreamableHTTPClientTransport(url));
  const prompt = "/** @prompt */ export function hello(): string { return 'Hi'; }";
  writeFiles(root, { "src/two.ts": toolFile("two") + prompt });
  for (const { client, seen } of clients) {
    await eventually(() => seen.tools).toEqual(["one", "two"]);
    expect((await client.listPrompts()).prompts).toMatchObject([{ name: "hello" }]);
  }
  expect(await dev.stop()).toBe(0);
});

test("on stdio, a first build that fails ends it", async () => {
  const root = makeProject({ "one.ts": "/** @tool */ export function one(): void {}" });
  expect(await mcpgen(root, ["dev"])).toMatchObject({ status: 1, stdout: "" });
});

test("--inspect hands the Inspector a working address and key, and stops it at the end", async () => {
  const npx = `#!/usr/bin/env node
    const fs = process.getBuiltinModule("node:fs");
    process.on("SIGTERM", () => process.exit(fs.writeFileSync(process.env.STOPPED, "")));
    console.log("Inspector:", fs.readFileSync(process.argv.at(-1), "utf8"));
    setInterval(() => {}, 1000);`;
  const root = makeProject({ "src/one.ts": toolFile("one"), "bin/npx": npx });
  chmodSync(join(root, "bin/npx"), 0o755);
  const env = {
    PATH: join(root, "bin") + delimiter + process.env.PATH,
    STOPPED: join(root, "stopped"),
    MCPGEN_API_KEY: "a-key-that-is-long-enough",
  };
  const dev = startNode([bin, "dev", "--inspect"], { cwd: root, env });
  onTestFinished(() => dev.stop());
  const [, config] = await dev.logged(/Inspector: (.*)\n/);
  await dev.logged(/serving/);
  const { url, headers } = JSON.parse(config).mcpServers.sample;
  const { client, call } = listeningClient("old");
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  expect(await call("one")).toContain("1");
  await dev.stop();
  await eventually(() => existsSync(join(root, "stopped"))).toBe(true);
});
