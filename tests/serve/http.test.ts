import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { serve } from "@hono/node-server";
import express from "express";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test } from "vitest";
import { clientKinds, connect, startHttp, startNode } from "../support/clients.ts";
import { run, scratchFolder } from "../support/project.ts";
import { buildSample, callOf, post, request } from "./sample.ts";

const { create, main } = await buildSample();

/** Unlike `fetch`, this sends only the headers that it is given, and any `Host`. */
async function send(url, { body, ...options } = {}) {
  const outgoing = (url.startsWith("https") ? https : http).request(url, options);
  outgoing.write(body ?? "");
  const [response] = await once(outgoing.end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

describe("with default settings", async () => {
  const { url } = await startHttp(main, { args: ["--max-message-bytes", "2KiB"] });
  const at = (path) => new URL(path, url).href;
  const statusWith = async (headers) => (await send(url, post(callOf("nothing"), headers))).status;

  test("it listens on loopback", () => {
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  });

  test.each([
    [request("tools/list"), '"name":"add"'],
    [callOf("add", { a: 1 }), '"structuredContent":{"result":2}'],
    [callOf("g_read_open_sdk"), "Done."],
    [callOf("nope"), "tool_not_found"],
  ])("a bare POST of %j gets plain JSON", async (message, expected) => {
    const { status, headers, body } = await send(url, post(message));
    expect([status, headers["content-type"], JSON.parse(body).id]).toEqual([
      200,
      "application/json",
      1,
    ]);
    expect(body).toContain(expected);
  });

  test("Host and Origin must be loopback, and there is no CORS", async () => {
    for (const host of [
      "evil.test",
      "localhost.evil.test",
      "127.0.0.1.evil.test",
      "evil.test@localhost",
    ]) {
      expect(await statusWith({ host })).toBe(403);
    }
    for (const origin of ["http://evil.test", "null", "http://localhost.evil.test"]) {
      expect(await statusWith({ origin })).toBe(403);
    }
    const local = await send(
      url,
      post(callOf("nothing"), { host: "LocalHost:1", origin: "http://localhost:5173" }),
    );
    expect([local.status, local.headers["access-control-allow-origin"]]).toEqual([200, undefined]);
  });

  test("a request that a proxy forwarded is refused", async () => {
    expect(await statusWith({ "x-forwarded-for": "203.0.113.9" })).toBe(403);
    expect(await statusWith({ forwarded: "for=203.0.113.9" })).toBe(403);
  });

  test("bad requests get clear errors, and the server goes on", async () => {
    const refusal = async (target, options) => {
      const { status, body } = await send(target, options);
      return [status, JSON.parse(body).error.code];
    };
    expect(await refusal(url, post("{nope"))).toEqual([400, -32700]);
    expect(await refusal(url, post(""))).toEqual([400, -32700]);
    expect(await refusal(url, post("42"))).toEqual([400, -32600]);
    expect(await refusal(url, post(callOf("echo", { text: "x".repeat(3e6) })))).toEqual([
      413, -32600,
    ]);
    expect(await statusWith({ "content-type": "text/plain" })).toBe(415);
    expect(await refusal(url, { method: "PUT" })).toEqual([405, -32000]);
    expect(await refusal(at("/other"))).toEqual([404, -32000]);
    expect((await send(url, post(`\uFEFF${JSON.stringify(callOf("nothing"))}`))).body).toContain(
      "Done.",
    );
  });

  test("a port that is taken stops start-up", async () => {
    const second = startNode([main, "--http", new URL(url).port]);
    expect(await second.exited).toBe(1);
    expect(second.stderr()).toMatch(/Cannot listen on 127\.0\.0\.1 port \d+: .*EADDRINUSE/);
  });
});

test("it refuses to serve beyond loopback with no auth", async () => {
  const server = startNode([main, "--http", "0", "--host", "0.0.0.0"]);
  expect(await server.exited).toBe(1);
  expect(server.stderr()).toContain("Set MCPGEN_API_KEY or auth");
});

test("fetch refuses while auth is unset, and names the setting", async () => {
  await using server = await create();
  const response = await server.fetch(new Request("http://localhost/mcp", post(callOf("nothing"))));
  expect([response.status, await response.text()]).toEqual([
    500,
    expect.stringContaining("Set apiKey or auth"),
  ]);
});

test("HTTPS with a key: /health is open, and /status is not", async () => {
  const folder = scratchFolder();
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert ${subject}`;
  await run("openssl", command.split(" "), { cwd: folder });
  const { url } = await startHttp(main, {
    args: ["--tls-cert", "cert", "--tls-key", "key"],
    env: { MCPGEN_API_KEY: "the-one-key" },
    cwd: folder,
  });
  const get = (path, headers) =>
    send(new URL(path, url).href, { ca: readFileSync(join(folder, "cert")), headers });
  expect(await get("/health")).toMatchObject({ status: 200, body: '{"status":"ok"}' });
  expect((await get("/status")).status).toBe(401);
  const status = JSON.parse((await get("/status", { authorization: "bearer the-one-key" })).body);
  expect(status).toMatchObject({ name: "sample", version: "1.2.3", modes: ["read"], calls: 0 });
  expect(status.tools).not.toContain("g_read_scoped_fast");
});

test("CORS is answered only for the origins that are set", async () => {
  const origin = "https://app.example.test";
  await using server = await create({
    apiKey: "the-one-key",
    allowedOrigins: [`${origin}/`],
    allowedHosts: ["mcp.example.test"],
  });
  const ask = (init, host = "mcp.example.test") =>
    server.fetch(new Request(`https://${host}/mcp`, init));
  const preflight = await ask({
    method: "OPTIONS",
    headers: { origin, "access-control-request-headers": "authorization" },
  });
  expect(Object.fromEntries(preflight.headers)).toMatchObject({
    "access-control-allow-origin": origin,
    "access-control-allow-headers": "authorization",
  });
  const unauthorized = await ask(post(callOf("nothing"), { origin }));
  expect([unauthorized.status, unauthorized.headers.get("access-control-allow-origin")]).toEqual([
    401,
    origin,
  ]);
  expect((await ask(post(callOf("nothing"), { origin: "http://localhost" }))).status).toBe(403);
  expect((await ask(post(callOf("nothing")), "other.example.test")).status).toBe(403);
});

test("SIGTERM lets a call finish, disposes the services, and exits", async () => {
  const server = await startHttp(main, { env: { SAMPLE_TIMER: "on" } });
  const listening = await connect("v1", server);
  const call = send(server.url, post(callOf("pause", { ms: 1000 })));
  await expect
    .poll(async () => (await listening.call("ran")).content[0].text, { timeout: 20_000 })
    .toContain("pause");
  const exited = server.stop();
  expect((await call).body).toContain("rested");
  expect(await exited).toBe(0);
  expect(server.stderr()).toContain("disposed");
});

test("a request that is still arriving at SIGTERM is served, though the signal comes twice", async () => {
  const server = await startHttp(main);
  const { body, ...options } = post(callOf("nothing"), { expect: "100-continue" });
  const outgoing = http.request(server.url, options);
  await once(outgoing, "continue");
  server.child.kill("SIGINT");
  const exited = server.stop();
  const isListening = () => send(new URL("/health", server.url).href).then(Boolean, () => false);
  await expect.poll(isListening, { timeout: 20_000 }).toBe(false);
  const [response] = await once(outgoing.end(body), "response");
  expect(await text(response)).toContain("Done.");
  expect(await exited).toBe(0);
});

const frameworks = {
  Express: (server) => express().use("/api/tools", server.nodeHandler).listen(0, "127.0.0.1"),
  "Express with a body parser": (server) =>
    express().use(express.json()).all("/api/tools", server.nodeHandler).listen(0, "127.0.0.1"),
  Hono(server) {
    const app = new Hono().all("/api/tools", (context) => server.fetch(context.req.raw));
    return serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1" });
  },
};

test.each(Object.keys(frameworks))("inside %s", async (name) => {
  await using server = await create({ apiKey: "the-one-key" });
  const listener = frameworks[name](server);
  onTestFinished(() => listener.close());
  await once(listener, "listening");
  const url = `http://127.0.0.1:${listener.address().port}/api/tools`;
  expect((await send(url, post(callOf("nothing")))).status).toBe(401);
  for (const kind of clientKinds) {
    const client = await connect(kind, { url, headers: { authorization: "Bearer the-one-key" } });
    expect((await client.call("add", { a: 1 })).structuredContent).toEqual({ result: 2 });
    expect((await client.call("g_read_open_sdk")).content[0].text).toBe("Done.");
    await client.close();
  }
});
