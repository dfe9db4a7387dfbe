// With no Redis, a legacy client's subscriptions outlast a restart, or it learns that they have not.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as V1Transport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, test, vi } from "vitest";
import { build, nextOf, legacyClient } from "./support.ts";

const sample = await build();
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

test.for([
  ["v1", V1Client, V1Transport],
  ["v2", Client, StreamableHTTPClientTransport],
])("a %s client keeps its subscriptions through two restarts", async ([, Line, Transport]) => {
  let server = await sample.start();
  const transport = new Transport(new URL("http://localhost/mcp"), {
    fetch: (url, init) => server.fetch(new Request(url, init)),
    requestInit: { headers: { authorization: "Bearer ann" } },
    reconnectionOptions: {
      initialReconnectionDelay: 1,
      maxReconnectionDelay: 1,
      reconnectionDelayGrowFactor: 1,
      maxRetries: 2,
    },
  });
  const client = new Line({ name: "test", version: "1" });
  const heard = [];
  client.fallbackNotificationHandler = async ({ params }) => void heard.push(params.uri);
  const hears = async (uris) => {
    await eventually(() => expect(heard).toEqual(uris));
    heard.length = 0;
  };
  await client.connect(transport);
  const kept = ["lib://welcome", "lib://books/7"];
  for (const uri of ["lib://logo", ...kept]) await client.subscribeResource({ uri });
  await client.unsubscribeResource({ uri: "lib://logo" });

  for (let restarts = 0; restarts < 2; restarts++) {
    const old = server;
    server = await sample.start();
    await old.close();
    await hears(kept);
    for (const uri of ["lib://logo", "lib://books/7"]) server.resourceUpdated(uri);
    await hears(["lib://books/7"]);
  }
  await client.close();
});

/** Subscribes, and gives the way to reopen the stream at a server, by default a new one. */
async function subscribed(uris, as = "ann") {
  const server = await sample.start();
  const client = await legacyClient(server);
  for (const uri of uris)
    await nextOf(await client.request("resources/subscribe", { uri }, { as }));
  const stream = await client.send(undefined, { method: "GET", as });
  let bookmark;
  for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
    if ((bookmark = /^id: (.*)$/m.exec(text)?.[1])) break;
  }
  const reopen = async ({ at, id = bookmark, ...options } = {}) => {
    const request = { method: "GET", at: at ?? (await sample.start()), as, ...options };
    return (await client.send(undefined, { ...request, headers: { "last-event-id": id } })).status;
  };
  return { server, reopen };
}

test("too many to bring back are a 404, but only after a restart", async () => {
  const { server, reopen } = await subscribed(
    ["a", "b"].map((c) => `lib://files/${c.repeat(900)}`),
  );
  expect([await reopen({ at: server }), await reopen()]).toEqual([200, 404]);
});

test("a subscription comes back only for a caller who may still read it", async () => {
  const { reopen } = await subscribed(["lib://payroll/ann"], "ann payroll");
  expect([await reopen(), await reopen({ as: "ann" })]).toEqual([200, 404]);
  for (const id of ["7", "not ours", "e30"]) expect(await reopen({ id })).toBe(200);
});
