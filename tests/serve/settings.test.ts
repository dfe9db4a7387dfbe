import { join } from "node:path";
import { expect, test } from "vitest";
import { parseDuration, parseRate } from "../../src/runtime/codecs/units.ts";
import { parseFlags } from "../../src/serve/settings/flags.ts";
import { readSettings } from "../../src/serve/settings/resolve.ts";
import { flagOf, settingRows, variableOf } from "../../src/serve/settings/table.ts";
import { expectTable } from "../support/docs.ts";
import { buildProject, run, scratchFolder, writeFiles } from "../support/project.ts";

function fileWith(content) {
  const folder = scratchFolder();
  writeFiles(folder, { "config.json": content });
  return join(folder, "config.json");
}

test("the defaults are the documented ones", async () => {
  expect(await readSettings([], {})).toMatchObject({
    modes: ["read"],
    scopes: [],
    host: "127.0.0.1",
    auth: undefined,
    rateLimit: { calls: 6000, windowMs: 60_000 },
    timeout: 300_000,
    maxMessageBytes: 4 * 2 ** 20,
    maxResultBytes: 8 * 2 ** 20,
  });
});

test("the file overrides options, and the environment the file", async () => {
  const MCPGEN_CONFIG = fileWith(
    '\uFEFF{\r\n// why\r\n"timeout": "2s", "taskWait": "2s", "logFile": "log",\r\n}',
  );
  const options = [{ timeout: "1s", taskWait: "1s", taskTimeout: "1s" }];
  expect(
    await readSettings(options, { MCPGEN_CONFIG, MCPGEN_TIMEOUT: "3s", MCPGEN_TASK_WAIT: "" }),
  ).toMatchObject({
    taskTimeout: 1000,
    taskWait: 2000,
    timeout: 3000,
    logFile: join(MCPGEN_CONFIG, "../log"),
  });
});

test("flags take lists, switches and JSON", () => {
  const auth = { keys: [{ id: "ada", env: "KEY", scopes: [] }] };
  const argv = [
    "--modes",
    "read, Write",
    "--http=80",
    "--envelope",
    "--no-status-tool",
    "--auth",
    JSON.stringify(auth),
  ];
  expect(parseFlags(argv).settings).toEqual({
    modes: ["read", "write"],
    http: 80,
    envelope: true,
    statusTool: false,
    auth,
  });
});

test("--stdio unsets http", () => {
  expect({ http: 80, ...parseFlags(["--stdio"]).settings }).toEqual({ http: undefined });
});

test.each([
  [
    { MCPGEN_MODE: "read" },
    "Unknown setting MCPGEN_MODE in the environment. Did you mean MCPGEN_MODES?",
  ],
  [{ MCPGEN_MODES: "read,wirte" }, /MCPGEN_MODES.*one of read, write, execute, got "read,wirte"/],
  [{ MCPGEN_TIMEOUT: "30" }, /MCPGEN_TIMEOUT.*a duration such as/],
  [{ MCPGEN_API_KEY: "two words" }, /MCPGEN_API_KEY in the environment: expected [^"]+$/],
  [
    { MCPGEN_AUTH: '{"jwt":{"issuer":"a","jwks":"https://a.test"}}' },
    "auth.jwt.audience is required",
  ],
  [
    { MCPGEN_AUTH: '{"jwt":{"issuer":"a","audience":"b","jwks":"http://a.test"}}' },
    "auth.jwt.jwks must be an https URL",
  ],
  [{ MCPGEN_AUTH: '{"keys":[{"id":"a","key":"b"}]}' }, 'auth.keys[0] has no key "key"'],
  [{ MCPGEN_AUTH: '{"keys":[{"id":"a","env":"sk-live-1"}]}' }, /env must be the name.*ADA_KEY\.$/],
  [{ MCPGEN_AUTH: "{}" }, "Bad value for MCPGEN_AUTH"],
  [
    { MCPGEN_CONFIG: fileWith('{ "loglevel": "info" }') },
    /loglevel in .*config.json. Did you mean logLevel/,
  ],
  [
    { MCPGEN_CONFIG: fileWith('{\n"a" 1 }') },
    /config.json:2:5 is not valid JSON: ColonExpected at "1"/,
  ],
  [{ MCPGEN_CONFIG: fileWith('{ "auth": null }') }, "Bad value for auth"],
  [{ MCPGEN_CONFIG: "missing.json" }, /MCPGEN_CONFIG.*ENOENT/],
])("%j stops start-up and names itself", async (environment, message) => {
  await expect(readSettings([], environment)).rejects.toThrow(message);
});

test.each([
  [["--mode", "write"], "Unknown setting --mode on the command line. Did you mean --modes?"],
  [["--http"], "--http needs a value"],
  [["--log-file", "--envelope"], "--log-file needs a value"],
  [["--http", "99999"], "from 0 to 65535"],
  [["--api-key", "abc"], "Set MCPGEN_API_KEY"],
  [["write"], 'Unexpected argument "write"'],
])("%j is refused", (argv, message) => {
  expect(() => parseFlags(argv)).toThrow(message);
});

test("durations and rates", () => {
  expect(
    ["500ms", "1.5s", "5m", "2 hours", "5", "0s", "30d", "1constructor"].map(parseDuration),
  ).toEqual([500, 1500, 300_000, 7_200_000, ...Array(4)]);
  expect(["10/min", "100/15m", "0/s", "10"].map(parseRate)).toEqual([
    { calls: 10, windowMs: 60_000 },
    { calls: 100, windowMs: 900_000 },
    undefined,
    undefined,
  ]);
});

test("main lists every bad variable without its value, and --help needs none", async () => {
  const { main } = await buildProject({
    "app.ts": `export class App {
      constructor(/** @env APP_URL */ url: string, /** @env APP_PORT */ port: number) {}
      /** @tool read */ ping(): void {}
    }`,
  });
  expect(await run(process.execPath, [main], { env: { APP_PORT: "hunter2" } })).toEqual({
    status: 1,
    stdout: "",
    stderr: `The server cannot start.
The environment variable APP_URL is not set.
The environment variable APP_PORT is not valid: expected a number.
`,
  });
  const help = await run(process.execPath, [main, "--help"]);
  expect([help.status, help.stdout.includes("--max-in-flight N")]).toEqual([0, true]);
});

test("the docs page has the table", async () => {
  const rows = settingRows.map(([key, { help, kind, noFlag, ...defaults }]) => [
    `\`${key}\``,
    `\`${variableOf(key)}\``,
    noFlag ? "none" : `\`${`--${flagOf(key)} ${kind.placeholder ?? ""}`.trim()}\``,
    help.replaceAll(/\S*\*|\{.*\}|\b\w+_\w+|@\w+/g, "`$&`"),
    defaults.otherwise ?? (defaults.default ? `\`${defaults.default}\`` : ""),
  ]);
  expect(rows).toHaveLength(27);
  await expectTable("docs/settings.md", [
    ["Key", "Variable", "Flag", "Meaning", "Default"],
    ...rows,
  ]);
});
