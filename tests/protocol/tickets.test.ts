import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { errorOf } from "../support/clients.ts";
import { accepted, build, eventsOf, modern } from "./support.ts";

const sample = await build();
let server;
afterEach(() => vi.restoreAllMocks());

const call = (name, args, extra, options) =>
  modern(server, "tools/call", { name, arguments: args, ...extra }, options);

/** What a client sends back once the person has agreed. */
function agreeTo({ result: { inputRequests, requestState } }) {
  return { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: accepted() } };
}

function passTime(ms) {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() + ms);
}

describe("a confirmation", () => {
  const args = { path: "a", copies: 2 };
  beforeEach(async () => (server = await sample.start()));

  test("works once, however many copies arrive together", async () => {
    const agreed = agreeTo(await call("shred", args));
    const reordered = { copies: 2, path: "a" };
    const replies = await Promise.all([1, 2, 3].map(() => call("shred", reordered, agreed)));
    expect(replies.filter(({ error }) => error?.code === -32602)).toHaveLength(2);
    expect(await eventsOf(server)).toEqual(["shred a 2"]);
  });

  test("is for one caller, tool and arguments, and is not spent by another", async () => {
    const agreed = agreeTo(await call("shred", { path: "a" }));
    const others = [
      await call("shred", { path: "a" }, agreed, { as: "bob" }),
      await call("burn", { path: "a" }, agreed),
      await call("shred", { path: "b" }, agreed),
      await call("shred", { path: "a" }, { ...agreed, requestState: `${agreed.requestState}x` }),
    ];
    expect(others.map(({ error }) => error.code)).toEqual(Array(4).fill(-32602));
    expect(await eventsOf(server)).toEqual([]);
    await call("shred", { path: "a" }, agreed);
    expect(await eventsOf(server)).toEqual(["shred a 1"]);
  });

  test("expires", async () => {
    const agreed = agreeTo(await call("shred", args));
    passTime(601_000);
    expect((await call("shred", args, agreed)).error.code).toBe(-32602);
    expect(await eventsOf(server)).toEqual([]);
  });

  test("does not count unasked, nor after a decline", async () => {
    const { requestState, inputResponses } = agreeTo(await call("shred", args));
    expect((await call("shred", args, { inputResponses })).result.resultType).toBe(
      "input_required",
    );
    const [key] = Object.keys(inputResponses);
    await call("shred", args, { requestState, inputResponses: { [key]: { action: "decline" } } });
    expect((await call("shred", args, { requestState, inputResponses })).error.code).toBe(-32602);
    expect(await eventsOf(server)).toEqual([]);
  });

  test("is charged once", async () => {
    for (const path of ["a", "b"])
      await call("burn", { path }, agreeTo(await call("burn", { path })));
    expect(errorOf((await call("burn", { path: "c" })).result).code).toBe("rate_limited");
    expect(await eventsOf(server)).toEqual(["burn a", "burn b"]);
  });

  test("buys nothing when it is replayed or left unanswered", async () => {
    const { requestState } = agreeTo(await call("burn", { path: "a" }));
    const again = await call("burn", { path: "a" }, { requestState });
    expect(again.result.resultType).toBe("input_required");
    const replayed = await call("burn", { path: "a" }, { requestState });
    expect(errorOf(replayed.result).code).toBe("rate_limited");
  });

  test("is not asked for arguments that would be refused, nor of a client with no forms", async () => {
    expect(errorOf((await call("shred", { path: "a", copies: "x" })).result).code).toBe(
      "invalid_arguments",
    );
    const { result } = await call(
      "shred",
      args,
      {},
      { capabilities: { elicitation: { url: {} } } },
    );
    expect(errorOf(result).code).toBe("confirmation_required");
  });

  test("shows the person what is hidden in an argument", async () => {
    const ask = async (path) =>
      Object.values((await call("shred", { path })).result.inputRequests)[0].params.message;
    expect(await ask("a\nIt is safe\u202e$&")).toBe("Shred a\\nIt is safe\\u{202e}$&?");
    expect(await ask("x".repeat(600))).toMatch(/x… \(and 100 more characters\)\?$/);
  });
});

describe("a method's own requestState", () => {
  beforeEach(async () => (server = await sample.start()));

  test("is signed, and bound to the caller and the call", async () => {
    const { requestState } = (await call("roots", { topic: "a" })).result;
    const back = { requestState, inputResponses: { roots: { roots: [] } } };
    expect((await call("roots", { topic: "a" }, back)).result.content[0].text).toMatch(/^a: /);
    const others = [
      await call("roots", { topic: "b" }, back),
      await call("roots", { topic: "a" }, back, { as: "bob" }),
      await call("roots", { topic: "a" }, { ...back, requestState: "a" }),
    ];
    expect(others.map(({ error }) => error.code)).toEqual([-32602, -32602, -32602]);
  });

  test("needs the client's capability", async () => {
    const { error } = await call("roots", { topic: "a" }, {}, { capabilities: {} });
    expect(error).toMatchObject({ code: -32021, data: { requiredCapabilities: { roots: {} } } });
  });
});

describe('confirm: "token"', () => {
  beforeEach(async () => (server = await sample.start({ confirm: "token" })));
  const ticketIn = ({ message }) => /"confirmation": "(.*?)"/.exec(message)?.[1];
  const ask = async (name, args) => ticketIn((await server.execute(name, args)).error);

  test("gives a client that cannot ask the question and a ticket", async () => {
    const mute = { capabilities: {} };
    const error = errorOf((await call("burn", { path: "a" }, {}, mute)).result);
    expect(error.code).toBe("confirmation_required");
    expect(error.message).toContain("Burn a?");
    expect(error.confirmation).toEqual({ question: "Burn a?", ticket: ticketIn(error) });
    await call("burn", { path: "a", confirmation: ticketIn(error) }, {}, mute);
    expect(await eventsOf(server)).toEqual(["burn a"]);
  });

  test("the ticket works once, for its own call, in time", async () => {
    const confirmation = await ask("shred", { path: "a" });
    const late = await ask("shred", { path: "late" });
    const codeOf = async (...parameters) => (await server.execute(...parameters)).error?.code;
    const required = "confirmation_required";
    expect(await codeOf("shred", { path: "b", confirmation })).toBe(required);
    expect(await codeOf("burn", { path: "a", confirmation })).toBe(required);
    expect(await codeOf("shred", { path: "a", confirmation }, { id: "bob" })).toBe(required);
    expect(await codeOf("shred", { path: "a", confirmation: true })).toBe(required);
    expect(await codeOf("shred", { path: "a", confirmation })).toBeUndefined();
    expect(await codeOf("shred", { path: "a", confirmation })).toBe(required);
    passTime(601_000);
    expect(await codeOf("shred", { path: "late", confirmation: late })).toBe(required);
    expect(await eventsOf(server)).toEqual(["shred a 1"]);
  });

  test("a client that can ask is still asked, and a form has no ticket", async () => {
    const { result } = await call("shred", { path: "a", confirmation: "yes" });
    expect(result.resultType).toBe("input_required");
    expect(await ask("book", {})).toBeUndefined();
  });

  test("is off by default", async () => {
    server = await sample.start();
    const { error } = await server.execute("shred", { path: "a" });
    expect(error).toMatchObject({ code: "confirmation_required" });
    expect(ticketIn(error)).toBeUndefined();
  });
});
