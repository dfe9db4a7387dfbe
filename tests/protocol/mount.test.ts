import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { McpServer as V1Server } from "@modelcontextprotocol/sdk/server/mcp.js";
import {
  createMcpHandler,
  createRequestStateCodec,
  InMemoryTransport,
  inputRequired,
  McpServer,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { mount } from "mcpgen/sdk";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { errorOf } from "../support/clients.ts";
import { accepted, build, eventsOf, modern } from "./support.ts";

const sample = await build();
const info = { name: "own", version: "1.0.0" };
const byHand = () => ({ content: [{ type: "text", text: "by hand" }] });
let server;
beforeEach(async () => (server = await sample.start()));

function newClient(answers, options) {
  const client = new Client(info, {
    capabilities: { elicitation: { form: {} }, roots: {} },
    ...options,
  });
  client.setRequestHandler("elicitation/create", () => answers.shift());
  client.setRequestHandler("roots/list", () => ({ roots: [] }));
  client.call = (name, args, more) => client.callTool({ name, arguments: args }, more);
  client.names = async () => (await client.listTools()).tools.map(({ name }) => name);
  return client;
}

describe.each([
  ["@modelcontextprotocol/sdk", V1Server],
  ["@modelcontextprotocol/server", McpServer],
])("in an McpServer from %s", (_, SdkServer) => {
  async function connect({ answers = [], authInfo, capabilities } = {}) {
    const sdk = new SdkServer(info, { capabilities: { logging: {} } });
    sdk.registerTool("before", {}, byHand);
    mount(server, sdk);
    sdk.registerTool("after", {}, byHand);
    const [near, far] = InMemoryTransport.createLinkedPair();
    const send = near.send.bind(near);
    near.send = (message, options) => send(message, { ...options, authInfo });
    await sdk.connect(far);
    const client = capabilities ? new Client(info, { capabilities }) : newClient(answers);
    client.notices = [];
    client.fallbackNotificationHandler = async (notice) => void client.notices.push(notice);
    await client.connect(near);
    return client;
  }

  test("generated tools stand beside those written by hand", async () => {
    const client = await connect();
    const { tools } = await client.listTools();
    const available = server.list().filter((tool) => tool.available);
    expect(tools.slice(0, 2)).toMatchObject([{ name: "before" }, { name: "after" }]);
    expect(tools.slice(2).map(({ name, inputSchema }) => [name, inputSchema])).toEqual(
      available.map(({ name, inputSchema }) => [name, inputSchema]),
    );
    expect(await client.call("after")).toEqual(byHand());
    expect((await client.call("locate", { region: "eu" })).structuredContent).toEqual({
      region: "eu",
    });
    expect(errorOf(await client.call("locate", {})).code).toBe("invalid_arguments");
    await expect(client.call("locate", "eu")).rejects.toMatchObject({ code: -32602 });
  });

  test("the caller comes from authInfo, or else has no scopes", async () => {
    server = await sample.start({ scopes: ["*"], modes: ["read"] });
    const token = { token: "t", clientId: "app", extra: { sub: "ann" } };
    for (const authInfo of [undefined, { ...token, scopes: ["*"] }]) {
      const client = await connect({ authInfo });
      expect(await client.names()).not.toContain("whoami");
      expect(errorOf(await client.call("whoami")).code).toBe("permission_denied");
    }
    const ann = await connect({ authInfo: { ...token, scopes: ["payroll"] } });
    expect(await ann.names()).toContain("whoami");
    expect((await ann.call("whoami")).content[0].text).toBe("ann");
    expect(errorOf(await ann.call("shred", { path: "a" })).code).toBe("permission_denied");
  });

  test("errors are masked, and a ProtocolError goes out as it is", async () => {
    const client = await connect();
    expect(errorOf(await client.call("crash")).message).toMatch(/^crash failed \(error id/);
    await expect(client.call("refuse")).rejects.toMatchObject({ code: -31000 });
  });

  test("the person is asked", async () => {
    const client = await connect({ answers: [{ action: "decline" }, accepted(), accepted()] });
    expect(errorOf(await client.call("shred", { path: "a" })).code).toBe("confirmation_declined");
    await client.call("shred", { path: "b" });
    expect(await eventsOf(server)).toEqual(["shred b 1"]);
    expect((await client.call("publish")).content[0].text).toBe('published: {"roots":[]}');
  });

  test("a wrong answer and a failed question have their codes", async () => {
    const client = await connect({
      answers: [accepted(), accepted({ day: 3 }), accepted({ row: 1 })],
    });
    expect(errorOf(await client.call("book")).code).toBe("invalid_arguments");
    client.setRequestHandler("elicitation/create", () => Promise.reject(new Error("No dialog.")));
    expect(errorOf(await client.call("shred", { path: "a" })).code).toBe("confirmation_required");
    expect(await eventsOf(server)).toEqual([]);
  });

  test("an argument named __proto__ is refused", async () => {
    const client = await connect();
    const result = await client.call("locate", JSON.parse('{"region":"eu","__proto__":1}'));
    expect(errorOf(result).code).toBe("invalid_arguments");
  });

  test("a client is asked only what it has declared", async () => {
    const client = await connect({ capabilities: {} });
    const shredding = await client.callTool({ name: "shred", arguments: { path: "a" } });
    expect(errorOf(shredding).code).toBe("confirmation_required");
    expect(await client.callTool({ name: "roots", arguments: { topic: "a" } })).toMatchObject({
      content: [{ text: expect.stringContaining("capability") }],
      isError: true,
    });
  });

  test("progress, logs, cancellation and changes get through", async () => {
    const client = await connect();
    await client.setLoggingLevel("info");
    await client.call("work");
    server.disable("chart");
    const controller = new AbortController();
    const options = { signal: controller.signal, onprogress: () => controller.abort() };
    await expect(client.call("hang", {}, options)).rejects.toThrow(/abort/i);
    await expect.poll(() => eventsOf(server)).toEqual(["aborted"]);
    expect(client.notices).toMatchObject([
      { params: { level: "warning" } },
      { method: "notifications/tools/list_changed" },
    ]);
    expect(await client.names()).not.toContain("chart");
  });

  test("a name on both sides is an error, unless the generated one is unpublished", async () => {
    const sdk = new SdkServer(info);
    sdk.registerTool("locate", {}, byHand);
    expect(() => mount(server, sdk)).toThrow(/Both .* have locate/);
    mount(await sample.start({ tools: ["chart"] }), sdk);
  });

  test("two generated servers share one", async () => {
    const sdk = new SdkServer(info);
    for (const tools of [["locate"], ["chart"]]) mount(await sample.start({ tools }), sdk);
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = newClient([]);
    await Promise.all([sdk.connect(far), client.connect(near)]);
    expect(await client.names()).toEqual(["locate", "chart"]);
    expect((await client.call("locate", { region: "eu" })).structuredContent).toEqual({
      region: "eu",
    });
  });
});

test("a server made for each modern request asks, and checks headers", async () => {
  const handler = createMcpHandler(() => {
    const sdk = new McpServer(info);
    mount(server, sdk);
    return sdk;
  });
  const client = newClient([accepted()], { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  await client.connect(
    new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch }),
  );
  await client.call("shred", { path: "a" });
  expect(await eventsOf(server)).toEqual(["shred a 1"]);
  const params = { name: "locate", arguments: { region: "eu" } };
  const { error } = await modern(handler, "tools/call", params, {
    headers: { "mcp-param-region": "us" },
  });
  expect(error.code).toBe(-32020);
});

test.each(["legacy", "modern"])(
  "a server's own requestState works beside ours: %s",
  async (era) => {
    const codec = createRequestStateCodec({ key: new Uint8Array(32) });
    const makeServer = () => {
      const sdk = new McpServer(info, {
        requestState: { verify: (state, mcp) => codec.verify(state, mcp) },
      });
      sdk.registerTool("two_rounds", {}, async ({ mcpReq }) =>
        mcpReq.requestState()?.step === 2
          ? byHand()
          : inputRequired({
              inputRequests: { roots: inputRequired.listRoots() },
              requestState: await codec.mint({ step: 2 }),
            }),
      );
      mount(server, sdk);
      return sdk;
    };
    const [near, far] = InMemoryTransport.createLinkedPair();
    serveStdio(makeServer, { transport: far });
    const pinned = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
    const client = newClient([accepted()], era === "modern" ? pinned : {});
    await client.connect(near);
    expect(await client.call("two_rounds")).toMatchObject(byHand());
    await client.call("shred", { path: "a" });
    expect(await eventsOf(server)).toEqual(["shred a 1"]);
  },
);

test("the resources and prompts that are left out are named, once", () => {
  using write = vi.spyOn(server.serving().log, "write");
  for (const _ of [1, 2]) mount(server, new McpServer(info));
  const names = expect.arrayContaining(["welcome", "review"]);
  expect(write.mock.calls).toEqual([["warn", expect.stringContaining("only tools"), { names }]]);
});

test("anything but an McpServer is refused", () => {
  expect(() => mount(server, new McpServer(info).server)).toThrow(/mount needs an McpServer/);
});
