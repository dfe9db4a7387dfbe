import { beforeEach, describe, expect, test } from "vitest";
import { errorOf } from "../support/clients.ts";
import {
  accepted,
  bothTypes,
  build,
  eventsOf,
  http,
  messagesOf,
  modern,
  modernPost,
  nextOf,
  legacyClient,
} from "./support.ts";

const sample = await build();
const extra = await build({
  "extra.ts": `
    import type { Context } from "mcpgen";
    export const gate = Promise.withResolvers<void>();
    /** @tool read */
    export async function slow(context: Context): Promise<string> {
      context.progress(0);
      await gate.promise;
      return "finished";
    }
    /** @tool read */
    export function open(): void { gate.resolve(); }`,
});
let server;
beforeEach(async () => (server = await sample.start()));

const rpc = (method, params, id = 1) => ({ jsonrpc: "2.0", id, method, params });
const cancel = { method: "notifications/cancelled", params: { requestId: 1 } };

describe("a legacy session", () => {
  test("can be asked by a server that never saw its handshake", async () => {
    const client = await legacyClient(server);
    const at = await sample.start();
    const stream = await client.call("shred", { path: "a" }, { at });
    const { id } = await nextOf(stream);
    expect((await client.send({ id, result: accepted() }, { at })).status).toBe(202);
    expect((await nextOf(stream)).result.content[0].text).toBe("Done.");
    expect(await eventsOf(at)).toEqual(["shred a 1"]);
  });

  test("has a short id whatever the handshake, and can still be asked", async () => {
    const icons = [{ src: `data:image/png;base64,${"A".repeat(50_000)}` }];
    const clientInfo = { name: "\u0001".repeat(500), version: "\u0001".repeat(500), icons };
    const client = await legacyClient(server, { clientInfo });
    expect(client.session).toMatch(/^v1\.[\w-]{1,1400}$/);
    expect((await nextOf(await client.call("shred", { path: "a" }))).method).toBe(
      "elicitation/create",
    );
  });

  test.each(["from-another-server", "v1.bm90IGpzb24", "v1.WzEsMiwzXQ"])(
    "%s is served, but not asked",
    async (id) => {
      const client = await legacyClient(server);
      const reply = await nextOf(
        await client.call("shred", { path: "a" }, { headers: { "mcp-session-id": id } }),
      );
      expect(errorOf(reply.result).code).toBe("confirmation_required");
    },
  );

  test("takes an answer only from the caller and session that were asked", async () => {
    const client = await legacyClient(server);
    const stream = await client.call("shred", { path: "a" });
    const { id } = await nextOf(stream);
    await client.send({ id, result: accepted() }, { as: "bob" });
    await (await legacyClient(server)).send({ id, result: accepted() });
    await client.send({ id, result: { action: "decline" } });
    expect(errorOf((await nextOf(stream)).result).code).toBe("confirmation_declined");
    expect(await eventsOf(server)).toEqual([]);
  });

  test("is cancelled only by its own caller, and then gets no answer", async () => {
    const client = await legacyClient(server);
    const stream = await client.call("hang");
    await nextOf(stream);
    await client.send(cancel, { as: "bob" });
    await (await legacyClient(server)).send(cancel);
    expect(await eventsOf(server)).toEqual([]);
    await client.send(cancel);
    expect(await Array.fromAsync(stream)).toEqual([]);
    expect(await eventsOf(server)).toEqual(["aborted"]);
  });

  test("a cancellation withdraws the question, and a late answer runs nothing", async () => {
    const client = await legacyClient(server);
    const stream = await client.call("shred", { path: "a" });
    const { id } = await nextOf(stream);
    await client.send(cancel);
    expect(await Array.fromAsync(stream)).toMatchObject([{ params: { requestId: id } }]);
    await client.send({ id, result: accepted() });
    await server.close();
    expect(server.status()).toMatchObject({ calls: 1, errors: 1 });
  });

  test("an answer after a disconnect runs nothing", async () => {
    const client = await legacyClient(server);
    const controller = new AbortController();
    const { id } = await nextOf(
      await client.call("shred", { path: "a" }, { signal: controller.signal }),
    );
    controller.abort();
    await client.send({ id, result: accepted() });
    await server.close();
    expect(server.status()).toMatchObject({ calls: 1, errors: 1 });
  });

  test("keeps its log level to itself", async () => {
    const [quiet, other] = [await legacyClient(server), await legacyClient(server)];
    await nextOf(await quiet.request("logging/setLevel", { level: "error" }));
    expect(
      (await nextOf(await quiet.request("logging/setLevel", { level: "loud" }))).error.code,
    ).toBe(-32602);
    const logsOf = async (client) =>
      (await Array.fromAsync(await client.call("work"))).filter(({ params }) => params?.level);
    expect(await logsOf(quiet)).toHaveLength(0);
    expect(await logsOf(other)).toHaveLength(2);
  });

  test("hears each notice on one stream, and only what its caller may read", async () => {
    const client = await legacyClient(server);
    const uri = "lib://payroll/ann";
    await nextOf(await client.request("resources/subscribe", { uri }, { as: "ann payroll" }));
    const old = await client.listen({ as: "ann payroll" });
    const current = await client.listen({ as: "ann payroll" });
    const other = await client.listen({ as: "bob payroll" });
    server.resourceUpdated(uri);
    expect(await nextOf(current)).toMatchObject({ params: { uri } });
    await server.close();
    for (const stream of [old, current, other]) expect(await Array.fromAsync(stream)).toEqual([]);
  });

  test("answers a batch", async () => {
    const read = (uri, id) => rpc("resources/read", { uri }, id);
    const response = await http(server, { body: [read("lib://welcome", 1), read("lib://no", 2)] });
    const replies = (await response.json()).sort((a, b) => a.id - b.id);
    expect(replies).toMatchObject([{ result: { contents: [{}] } }, { error: { code: -32602 } }]);
  });

  test.each([
    [405, { method: "DELETE" }],
    [405, { method: "GET", headers: bothTypes }],
    [406, { method: "GET", headers: { "mcp-session-id": "x" } }],
    [406, { body: rpc("ping"), headers: { accept: "text/html" } }],
    [400, { body: rpc("ping"), headers: { "mcp-protocol-version": "1999-01-01" } }],
    [400, { body: { hello: "world" } }],
    [400, { body: [] }],
    [400, { body: Array(101).fill(rpc("ping")) }],
    [202, { body: { jsonrpc: "2.0", method: "notifications/roots/list_changed" } }],
    [200, { body: rpc("no/such/method") }],
  ])("answers %i to %j", async (status, request) => {
    expect((await http(server, request)).status).toBe(status);
  });
});

describe("two replicas with one store", () => {
  let at;
  beforeEach(async () => {
    at = await sample.start();
    Object.defineProperty(at.serving(), "store", { value: server.serving().store });
  });

  test("pass on an answer and a cancellation", async () => {
    const client = await legacyClient(server);
    const asking = await client.call("shred", { path: "a" });
    await client.send({ id: (await nextOf(asking)).id, result: accepted() }, { at });
    expect(await Array.fromAsync(asking)).toMatchObject([{ result: {} }]);
    const hanging = await client.call("hang");
    await nextOf(hanging);
    await client.send(cancel, { at });
    expect(await Array.fromAsync(hanging)).toEqual([]);
    expect(await eventsOf(server)).toEqual(["shred a 1", "aborted"]);
  });

  test("share subscriptions, log levels and streams", async () => {
    const client = await legacyClient(server);
    const uri = "lib://welcome";
    await nextOf(await client.request("resources/subscribe", { uri }));
    await nextOf(await client.request("logging/setLevel", { level: "error" }));
    const [old, current] = [await client.listen(), await client.listen({ at })];
    server.resourceUpdated(uri);
    expect(await nextOf(current)).toMatchObject({ params: { uri } });
    expect(await Array.fromAsync(old)).toEqual([]);
    const messages = await Array.fromAsync(await client.call("work", {}, { at }));
    expect(messages.map(({ method }) => method)).not.toContain("notifications/message");
  });
});

describe.each([undefined, "*/*", "application/json"])("with Accept %s", (accept) => {
  const headers = accept ? { accept } : {};
  const params = { name: "work", _meta: { progressToken: 1 } };

  test("a bare POST gets plain JSON", async () => {
    const post = async (...request) =>
      (await http(server, { body: rpc(...request), headers })).json();
    expect((await post("tools/call", params)).result.content[0].text).toBe("worked");
    expect((await post("tools/call", { name: "nope" })).error.data.code).toBe("tool_not_found");
    const { result } = await post("tools/call", { name: "shred", arguments: { path: "a" } });
    expect(errorOf(result).code).toBe("confirmation_required");
  });

  test("so does a modern one", async () => {
    const response = await modernPost(server, "tools/call", params, {
      headers: { accept: accept ?? "*/*" },
    });
    expect((await response.json()).result.content[0].text).toBe("worked");
  });
});

describe("the boundary", () => {
  const raise = { type: "ref/prompt", name: "raise" };
  const argument = { name: "person", value: "a" };
  const payroll = { as: "ann payroll" };

  test("scopes hold for lists, reads, prompts and completions", async () => {
    const requests = [
      ["resources/read", { uri: "lib://payroll/ann" }],
      ["prompts/get", { name: "raise", arguments: { person: "ann" } }],
      ["completion/complete", { ref: raise, argument }],
      [
        "completion/complete",
        { ref: { type: "ref/resource", uri: "lib://payroll/{person}" }, argument },
      ],
    ];
    for (const request of requests) {
      expect((await modern(server, ...request)).error.data.code).toBe("permission_denied");
      expect((await modern(server, ...request, payroll)).result).toBeDefined();
    }
    const old = await legacyClient(server);
    const subscribing = await old.request("resources/subscribe", { uri: "lib://payroll/ann" });
    expect((await nextOf(subscribing)).error.data.code).toBe("permission_denied");
    const list = async (options) =>
      JSON.stringify(await modern(server, "resources/list", {}, options));
    expect(await list()).not.toMatch(/payroll|shelf/);
    expect(await list(payroll)).toContain("lib://payroll/ann");
  });

  test("rate limits hold, and typing does not use up a prompt's", async () => {
    const codes = async (times, ...request) =>
      Array.fromAsync(
        { length: times },
        async () => (await modern(server, ...request, payroll)).error?.data.code,
      );
    const limited = [undefined, undefined, "rate_limited"];
    expect(await codes(2, "resources/read", { uri: "lib://scarce" })).toEqual(limited.slice(1));
    expect(await codes(3, "completion/complete", { ref: raise, argument })).toEqual(limited);
    expect(await codes(3, "prompts/get", { name: "raise", arguments: { person: "ann" } })).toEqual(
      limited,
    );
  });

  test("a completer's exception is masked, and middleware sees its call", async () => {
    const seen = [];
    const middleware = [
      (call, next) => (seen.push([call.kind, call.name, call.arguments]), next()),
    ];
    const ref = { type: "ref/resource", uri: "lib://files/{+path}" };
    const params = { ref, argument: { name: "path", value: "boom" } };
    const { error } = await modern(
      await sample.start({ middleware }),
      "completion/complete",
      params,
    );
    expect(error.code).toBe(-32603);
    expect(error.message).toMatch(/^tool_execution_failed: file failed \(error id/);
    expect(seen).toEqual([["resource", "file", { path: "boom" }]]);
  });

  test("a header must agree with its argument", async () => {
    const params = { name: "locate", arguments: { region: "eu" } };
    const send = (region) =>
      modern(server, "tools/call", params, { headers: { "mcp-param-region": region } });
    expect((await send("eu")).result.structuredContent).toEqual({ region: "eu" });
    expect((await send("us")).error.code).toBe(-32020);
  });

  test("a flood of progress is thinned, but its end arrives", async () => {
    const messages = await Array.fromAsync(await (await legacyClient(server)).call("flood"));
    expect(messages.length).toBeLessThan(10_000);
    expect(messages.at(-2).params.progress).toBe(100_000);
  });

  test("arguments reach the pipeline as they were sent", async () => {
    const args = JSON.parse('{"__proto__":"x"}');
    const call = await modern(server, "tools/call", { name: "chart", arguments: args });
    expect(errorOf(call.result).code).toBe("invalid_arguments");
    const get = (values) => modern(server, "prompts/get", { name: "review", arguments: values });
    expect((await get({ ...args, title: "Emma" })).error.data.code).toBe("invalid_arguments");
    expect((await get(7)).error.code).toBe(-32602);
  });

  test("a cursor that was never given is refused", async () => {
    expect((await modern(server, "tools/list", { cursor: "2" })).error.code).toBe(-32602);
  });
});

describe("a running server", () => {
  const listen = async (at) => {
    const params = { notifications: { toolsListChanged: true } };
    const stream = messagesOf(await modernPost(at, "subscriptions/listen", params));
    await nextOf(stream);
    return stream;
  };

  test("announces add and remove in both eras, and a call in flight finishes", async () => {
    const added = await extra.start();
    const client = await legacyClient(server);
    const streams = [await client.listen(), await listen(server)];
    server.add(added);
    const call = await client.call("slow");
    await nextOf(call);
    server.remove(added);
    for (const stream of [...streams, ...streams]) {
      expect((await nextOf(stream)).method).toBe("notifications/tools/list_changed");
    }
    expect((await nextOf(await client.call("slow"))).error.code).toBe(-32602);
    await added.execute("open");
    expect((await nextOf(call)).result.content[0].text).toBe("finished");
  });

  test("offers only what it has, or has had", async () => {
    const small = await extra.start();
    const prompts = () => modern(small, "prompts/list", {});
    expect((await prompts()).error.code).toBe(-32601);
    small.add(server);
    expect((await modern(small, "resources/read", { uri: "lib://logo" })).result).toBeDefined();
    small.remove(server);
    expect((await prompts()).result.prompts).toEqual([]);
  });

  test("ends its streams and open questions when it closes", async () => {
    const client = await legacyClient(server);
    const streams = [await listen(server), await client.call("shred", { path: "a" })];
    await nextOf(streams[1]);
    await server.close();
    const [listening, asking] = await Promise.all(streams.map((it) => Array.fromAsync(it)));
    expect(listening).toMatchObject([{ result: { resultType: "complete" } }]);
    expect(asking).toMatchObject([{ result: { isError: true } }]);
  });
});
