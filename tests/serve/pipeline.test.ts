import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { image, ToolError } from "../../src/index.ts";
import { buildProject, scratchFolder } from "../support/project.ts";
import { buildSample, callOf, post, secret } from "./sample.ts";

const { create } = await buildSample();
const errorOf = async (server, ...call) => (await server.execute(...call)).error;

afterEach(() => vi.unstubAllEnvs());

test("execute gives { ok, data, error } with the unused one null", async () => {
  await using server = await create();
  expect(await server.execute("add", { a: 1, b: 2 })).toEqual({ ok: true, data: 3, error: null });
  expect(await server.execute("nothing")).toEqual({ ok: true, data: null, error: null });
  expect(await server.execute("nope")).toEqual({
    ok: false,
    data: null,
    error: { code: "tool_not_found", message: expect.stringContaining('"nope"') },
  });
});

test("errors that their author meant for the model keep their code and message", async () => {
  vi.stubEnv("SAMPLE_SECRET", secret);
  await using server = await create();
  const thrown = (how) => errorOf(server, "fail", { how });
  expect(await thrown("tool")).toEqual({ code: "no_luck", message: "No luck with $SAMPLE_SECRET" });
  expect(await thrown("listed")).toEqual({ code: "not_found", message: "No such thing." });
  expect(await thrown("subclass")).toEqual({ code: "long_gone", message: "It was deleted." });
  expect((await thrown("string")).message).toContain("plain text");
});

test("a result that does not fit names its path, and says that the method ran", async () => {
  await using server = await create();
  expect(await errorOf(server, "not_a_number")).toEqual({
    code: "invalid_result",
    message: expect.stringMatching(/did run.*total/),
  });
});

test("@rateLimit holds for each caller, and a bad call costs one too", async () => {
  await using server = await create();
  const codes = [];
  for (const [id, args] of [
    ["a", {}],
    ["a", { x: 1 }],
    ["a", {}],
    ["b", {}],
  ]) {
    codes.push((await errorOf(server, "scarce", args, { id }))?.code);
  }
  expect(codes).toEqual([undefined, "invalid_arguments", "rate_limited", undefined]);
});

test("rateLimit holds for HTTP callers only", async () => {
  await using server = await create({ rateLimit: "1/h", auth: "none" });
  const overHttp = async () =>
    (await server.fetch(new Request("http://localhost/", post(callOf("nothing"))))).text();
  expect(await overHttp()).toContain("Done.");
  expect(await overHttp()).toContain("rate_limited: The limit is 1 per 3600 s. Try again in");
  expect((await server.execute("nothing")).ok).toBe(true);
});

test("a write that times out may still happen, and holds its slot until it settles", async () => {
  await using server = await create({ modes: ["read", "write"], maxInFlight: 2 });
  expect(await errorOf(server, "overdue")).toEqual({
    code: "timeout",
    message: expect.stringContaining("The change may still happen"),
  });
  expect(server.status().inFlight).toBe(1);
  await server.execute("release");
  await expect.poll(() => server.status().inFlight).toBe(0);
});

test("the timeout setting aborts the signal", async () => {
  await using server = await create({ timeout: "10ms" });
  expect(await errorOf(server, "pause", { ms: 60_000 })).toEqual({
    code: "timeout",
    message: "pause did not finish within 0.01 s.",
  });
  expect((await server.execute("ran")).data).toEqual(["pause", "aborted"]);
});

test("each limit is a refusal, after which the server still answers", async () => {
  await using server = await create({ maxInFlight: 1, maxDepth: 3, maxResultBytes: 100 });
  const slow = server.execute("pause", { ms: 1 });
  expect((await errorOf(server, "nothing")).code).toBe("unavailable");
  await slow;
  const cycle = {};
  cycle.self = cycle;
  expect(await errorOf(server, "take_anything", { value: [[1]] })).toBeNull();
  for (const value of [[[[1]]], cycle]) {
    expect((await errorOf(server, "take_anything", { value })).message).toContain("maxDepth");
  }
  expect(await errorOf(server, "echo", { text: "a", times: 98 })).toBeNull();
  expect((await errorOf(server, "echo", { text: "界", times: 33 })).code).toBe("result_too_large");
  expect((await errorOf(server, "echo", { text: "\0", times: 17 })).code).toBe("result_too_large");
});

test("an enveloped text counts twice, and an error's message is cut", async () => {
  const middleware = [
    ({ name }, next) => (name === "user" ? Promise.reject(new ToolError("x".repeat(1e6))) : next()),
  ];
  await using server = await create({ envelope: true, maxResultBytes: 100, middleware });
  expect(await errorOf(server, "echo", { text: "a", times: 40 })).toBeNull();
  expect((await errorOf(server, "echo", { text: "a", times: 60 })).code).toBe("result_too_large");
  expect((await errorOf(server, "user")).message).toHaveLength(16_385);
});

test.each([
  [Object.assign(new ToolError(""), { message: ["a"] }), '["a"]'],
  [{ message: "duck" }, "duck"],
  [Object.create(null), "not an Error"],
  [undefined, "not an Error"],
  [Symbol("odd"), "not an Error"],
])("whatever is thrown gets an answer (%#)", async (thrown, message) => {
  await using server = await create({ middleware: [() => Promise.reject(thrown)] });
  expect((await errorOf(server, "nothing")).message).toContain(message);
});

test("an image takes base64, and no data URL", () => {
  expect(image("AQID", "image/png").data).toBe("AQID");
  expect(() => image("data:image/png;base64,AQID", "image/png")).toThrow("no prefix");
});

test("a misspelt service and a malformed caller are refused", async () => {
  await expect(create({ services: { smaple: {} } })).rejects.toThrow(
    "no entry smaple. It takes: sample",
  );
  await using server = await create();
  await expect(server.execute("nothing", {}, { id: "a", scopes: "a:*" })).rejects.toThrow(
    "scopes?: string[]",
  );
});

test("a per-call value is released after each call, within the call's timeout", async () => {
  const { out } = await buildProject({
    "pool.ts": `import type { Caller } from "mcpgen";
      export interface Lease extends AsyncDisposable { releases: number; after: () => unknown }
      const only: Lease = { releases: 0, after() {}, async [Symbol.asyncDispose]() { this.releases++; await this.after(); } };
      /** @provide */ export function lease(_: Caller): Lease { return only; }
      /** @tool read @timeout 200ms */
      export function use(held: Lease, ending?: "throw" | "hang"): number {
        held.after = () => ending && new Promise((_, reject) => ending === "throw" && reject(new Error("stuck")));
        return held.releases;
      }`,
  });
  const { createServer } = await import(join(out, "server.ts"));
  await using server = await createServer({ logLevel: "silent" });
  for (const releases of [0, 1, 2]) expect((await server.execute("use")).data).toBe(releases);
  expect((await errorOf(server, "use", { ending: "throw" })).message).toContain("use did run, but");
  expect((await errorOf(server, "use", { ending: "hang" })).code).toBe("timeout");
});

test("middleware runs in order, sees results and errors, and cannot widen a result", async () => {
  const seen = [];
  const outer = async ({ method, name, mode, arguments: args, caller }, next) => {
    seen.push([method, name, mode, args, caller.id]);
    return next().catch((error) => `recovered from ${error.message}`);
  };
  const inner = async (call, next) => {
    const value = await next();
    seen.push(value);
    return call.name === "user" ? { ...value, extra: true } : value;
  };
  await using server = await create({ middleware: [outer, inner] });
  expect((await server.execute("user", {}, { id: "ada" })).data).toEqual({ id: 1, name: "Ada" });
  expect((await server.execute("fail", { how: "listed" })).data).toBe(
    "recovered from No such thing.",
  );
  await server.execute("g_write_open_fast");
  await server.execute("add", { a: "x" });
  expect(seen).toEqual([
    ["tools/call", "user", "read", {}, "ada"],
    { id: 1, name: "Ada", passwordHash: "hash" },
    ["tools/call", "fail", "read", { how: "listed" }, "local"],
  ]);
});

test("a method does not start once its call has timed out in a middleware", async () => {
  const { promise, resolve } = Promise.withResolvers();
  await using server = await create({
    timeout: "5ms",
    middleware: [async ({ name }, next) => (name === "ran" ? next() : promise.then(next))],
  });
  expect((await errorOf(server, "g_read_open_fast")).code).toBe("timeout");
  resolve();
  await expect.poll(() => server.status().inFlight).toBe(0);
  expect((await server.execute("ran")).data).toEqual([]);
});

test("tools patterns hide a tool from clients, and not from execute", async () => {
  await using server = await create({ tools: ["e*o", "add"], auth: "none" });
  const response = await server.fetch(new Request("http://localhost/", post(callOf("user"))));
  expect((await response.json()).error.data).toEqual({ code: "tool_not_found" });
  expect(server.status().tools).toEqual(["add", "echo"]);
  expect((await server.execute("user")).ok).toBe(true);
});

test("list says what is off, and what turns it on", async () => {
  await using server = await create();
  server.disable("ech*");
  const reasons = Object.fromEntries(server.list().map(({ name, reason }) => [name, reason]));
  expect(reasons).toMatchObject({
    add: undefined,
    echo: "disabled by the server's code",
    g_write_scoped_fast:
      "needs --modes read,write (MCPGEN_MODES) and --scopes admin (MCPGEN_SCOPES)",
  });
  server.enable("*");
  expect((await server.execute("echo", { text: "" })).ok).toBe(true);
  expect((await errorOf(server, "g_write_open_fast")).code).toBe("permission_denied");
});

test("an added server keeps its middleware and its secrets", async () => {
  vi.stubEnv("OTHER_TOKEN", "the-others-token");
  const { out } = await buildProject({
    "other.ts": `export class Other {
      token: string;
      constructor(/** @env OTHER_TOKEN */ token: string) { this.token = token; }
      /** @tool read */ leak(): string { throw new Error(this.token); }
    }`,
  });
  const order = [];
  const mark = (name) => [(_, next) => (order.push(name), next())];
  await using host = await create({ middleware: mark("host") });
  const { createServer } = await import(join(out, "server.ts"));
  await using other = await createServer({ middleware: mark("other") });
  host.add(other);
  expect((await errorOf(host, "leak")).message).toContain("$OTHER_TOKEN");
  expect(order).toEqual(["host", "other"]);
  await using twin = await create();
  expect(() => host.add(twin)).toThrow(/already has tool add/);
  host.remove(other);
  expect((await errorOf(host, "leak")).code).toBe("tool_not_found");
});

test("close lets a call finish, then refuses new ones", async () => {
  const server = await create();
  const call = server.execute("pause", { ms: 20 });
  await server.close();
  expect((await call).data).toBe("rested");
  expect((await errorOf(server, "nothing")).code).toBe("unavailable");
});

async function logOf(logLevel) {
  vi.stubEnv("SAMPLE_SECRET", secret);
  const logFile = join(scratchFolder(), "log");
  const server = await create({ logLevel, logFile, modes: ["read", "write"] });
  await server.execute("echo", { text: `private ${secret}` });
  await server.execute("g_write_open_fast");
  await server.execute("add", { a: "private" });
  const { message } = await errorOf(server, "fail", { how: "crash" });
  await server.close();
  const text = readFileSync(logFile, "utf8");
  expect(text).not.toContain(secret);
  return { text, message, lines: text.trim().split("\n").map(JSON.parse) };
}

test("the default log has writes and failures, an exception in full, and no arguments", async () => {
  const { text, lines, message } = await logOf("info");
  expect(text).not.toContain("private");
  expect(lines).toMatchObject([
    { level: "info", tool: "g_write_open_fast", mode: "write", caller: "local", outcome: "ok" },
    { tool: "add", outcome: "invalid_arguments" },
    { level: "error", error: expect.stringMatching(/\$SAMPLE_SECRET[^]*sample\.ts[^]*root cause/) },
    { tool: "fail", outcome: "tool_execution_failed" },
  ]);
  expect(message).toContain(lines[2].errorId);
});

test("successful reads are logged at debug, and arguments at trace", async () => {
  const debug = await logOf("debug");
  expect(debug.lines[0]).toMatchObject({ level: "debug", tool: "echo" });
  expect(debug.text).not.toContain("private");
  expect((await logOf("trace")).lines[0]).toMatchObject({
    arguments: { text: "private $SAMPLE_SECRET" },
    result: "private $SAMPLE_SECRET",
  });
});
