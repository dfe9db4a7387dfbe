import { expect, test } from "vitest";
import { run } from "../support/project.ts";
import { build } from "./support.ts";

const { main } = await build();

/** Pipes these lines in, closes stdin, and gives all that came out. */
async function converse(...messages) {
  const input = messages.map((message) => JSON.stringify(message)).join("\n");
  const { stdout, status } = await run(process.execPath, [main, "--modes", "read,write"], {
    input,
  });
  expect(status).toBe(0);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const rpc = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });

test("the SDK takes over without running or answering the first request again", async () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const replies = await converse(
    rpc(1, "tools/call", { name: "events", _meta }),
    rpc(2, "resources/read", { uri: "lib://welcome", _meta }),
    rpc(3, "resources/read", { uri: "lib://welcome" }),
  );
  expect(replies.sort((a, b) => a.id - b.id)).toMatchObject([
    { id: 1, result: {} },
    { id: 2, result: { resultType: "complete" } },
    { id: 3, error: { code: -32602 } },
  ]);
});

test("what is no JSON-RPC message gets -32600, and the next is served", async () => {
  const replies = await converse(
    7,
    [],
    { id: 4, method: "ping" },
    { jsonrpc: "2.0", id: null, error: { code: -32700, message: "Parse error" } },
    rpc(5, "tools/call", { name: "chart" }),
  );
  expect(replies.map(({ id, error }) => [id, error?.code])).toEqual([
    [null, -32600],
    [null, -32600],
    [4, -32600],
    [5, undefined],
  ]);
});

test("at the end of input, a running call is answered and an open question runs nothing", async () => {
  const clientInfo = { name: "test", version: "1" };
  const replies = await converse(
    rpc(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: { elicitation: {} },
      clientInfo,
    }),
    rpc(2, "tools/call", { name: "shred", arguments: { path: "a" } }),
    rpc(3, "tools/call", { name: "hang" }),
  );
  expect(replies).toMatchObject([
    { id: 1 },
    { method: "elicitation/create" },
    { id: 3, result: { _meta: { "mcpgen/error": { code: "unavailable" } } } },
  ]);
});
