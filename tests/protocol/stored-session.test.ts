import { expect, test } from "vitest";
import { issueTicket } from "../../src/serve/asking/tickets.ts";
import { isWatched, StoredSession } from "../../src/serve/sdk/legacy-http/stored-session.ts";
import { MemoryStore } from "../../src/serve/store/memory.ts";

const uri = "lib://welcome";

async function subscribed() {
  const store = new MemoryStore();
  const session = new StoredSession(store, { id: "ann" }, "first");
  await session.add(uri);
  return { store, holds: async () => (await isWatched(store, uri)) && session.has(uri) };
}

test("a subscription outlasts its caller's tickets and log levels", async () => {
  const { store, holds } = await subscribed();
  const caller = { id: "ann" };
  for (let count = 0; count < 2500; count++) {
    await issueTicket(store, { caller, entry: { kind: "tool", name: "shred" } }, {});
    await new StoredSession(store, caller, `session ${count}`).setLogLevel("info");
  }
  expect(await holds()).toBe(true);
});

test("a subscription outlasts any number of another caller's", async () => {
  const { store, holds } = await subscribed();
  const other = new StoredSession(store, { id: "bob" }, "second");
  for (let count = 0; count < 51_000; count++) await other.add(`lib://books/${count}`);
  expect(await holds()).toBe(true);
});
