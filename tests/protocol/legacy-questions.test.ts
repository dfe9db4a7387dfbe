// Questions to a legacy client, which are put while its request waits.
import { beforeEach, expect, test } from "vitest";
import { errorOf } from "../support/clients.ts";
import { build, nextOf, legacyClient } from "./support.ts";

const project = await build({
  "asker.ts": `
    import type { Context } from "mcpgen";
    import { inputRequired, type InputRequiredResult } from "mcpgen/sdk";

    const questions = {
      url: inputRequired.elicitUrl({ message: "Sign in.", url: "https://example.com/" }),
      form: inputRequired.elicit({
        message: "Sure?",
        requestedSchema: { type: "object", properties: {} },
      }),
      roots: inputRequired.listRoots(),
      sample: inputRequired.createMessage({ messages: [], maxTokens: 1 }),
      tools: inputRequired.createMessage({ messages: [], maxTokens: 1, tools: [] }),
    };

    /** @tool read */
    export function ask(
      keys: (keyof typeof questions)[],
      { mcp, progress }: Context,
    ): string | InputRequiredResult {
      progress(1);
      const { inputResponses } = mcp.mcpReq;
      if (!inputResponses) {
        const inputRequests = Object.fromEntries(keys.map((key) => [key, questions[key]]));
        return inputRequired({ inputRequests });
      }
      progress(2);
      return JSON.stringify(inputResponses);
    }

    /** @tool read */
    export function nag(): string | InputRequiredResult {
      return inputRequired({ inputRequests: { roots: questions.roots } });
    }

    /**
     * @resource ask://audit
     * @confirm Read it?
     */
    export function audit(): string {
      return "read";
    }

    /**
     * @tool write
     * @confirm Wipe it?
     * @rateLimit 1/h
     */
    export function wipe(): void {}`,
});

const capabilities = { elicitation: { form: {}, url: {} }, roots: {}, sampling: {} };
const broken = { error: { code: -32603, message: "The dialog crashed." } };
let server;
let client;
beforeEach(async () => {
  server = await project.start();
  client = await legacyClient(server, { capabilities });
});

/** Everything on a call's stream, with `answer` giving the reply to each question, if any. */
async function converse(stream, answer) {
  const messages = [];
  for await (const message of await stream) {
    messages.push(message);
    const reply = message.method && message.id !== undefined && answer(message);
    if (reply) await client.send({ id: message.id, ...reply });
  }
  return messages;
}

test.each([
  ["an error", broken, /wipe did not run.*The dialog crashed/],
  ["nonsense", { result: { action: "maybe" } }, /wipe did not run/],
])("a confirmation answered with %s fails with a code, and is counted", async (_, reply, text) => {
  const { result } = (await converse(client.call("wipe", {}), () => reply)).at(-1);
  expect(errorOf(result)).toEqual({
    code: "confirmation_required",
    message: expect.stringMatching(text),
  });
  expect(server.status()).toMatchObject({ calls: 1, errors: 1 });
});

test("so does a resource's, and one in an envelope", async () => {
  const reading = client.request("resources/read", { uri: "ask://audit" });
  const { error } = (await converse(reading, () => broken)).at(-1);
  expect(error.data).toEqual({ code: "confirmation_required" });

  client = await legacyClient(await project.start({ envelope: true }));
  const { result } = (await converse(client.call("wipe", {}), () => broken)).at(-1);
  expect(result.structuredContent.error.code).toBe("confirmation_required");
});

test("when one of a method's questions fails, the others are withdrawn", async () => {
  const messages = await converse(
    client.call("ask", { keys: ["form", "roots"] }),
    ({ method }) => method === "roots/list" && broken,
  );
  const form = messages.find(({ method }) => method === "elicitation/create");
  expect(messages.at(-2).params.requestId).toBe(form.id);
  expect(errorOf(messages.at(-1).result).code).toBe("unavailable");
});

test.each([
  ["form", { elicitation: { url: {} } }, "elicitation"],
  ["url", { elicitation: {} }, "elicitation.url"],
  ["roots", {}, "roots"],
  ["sample", {}, "sampling"],
  ["tools", { sampling: {} }, "sampling.tools"],
])("%s is not asked of a client with only %j", async (key, declared, missing) => {
  client = await legacyClient(server, { capabilities: declared });
  const [, { result }] = await converse(client.call("ask", { keys: [key] }), () => broken);
  expect(errorOf(result)).toEqual({
    code: "unavailable",
    message: expect.stringContaining(`capability ${missing}.`),
  });
});

test("a URL has an id, and progress only advances from round to round", async () => {
  const result = { action: "accept" };
  expect(await converse(client.call("ask", { keys: ["url"] }), () => ({ result }))).toMatchObject([
    { params: { progress: 1 } },
    { params: { mode: "url", elicitationId: expect.any(String) } },
    { params: { progress: 2 } },
    { result: { content: [{ text: JSON.stringify({ url: result }) }] } },
  ]);
});

test("a method cannot ask for ever", async () => {
  const messages = await converse(client.call("nag", {}), () => ({ result: { roots: [] } }));
  expect(messages).toHaveLength(33);
  expect(errorOf(messages.at(-1).result).code).toBe("unavailable");
});

test("a cancellation that overtakes its request holds", async () => {
  const { store } = server.serving();
  const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  store.get = () => (asked.resolve(), answer.promise);
  const calling = client.call("ask", { keys: ["roots"] });
  await asked.promise;
  await client.send({ method: "notifications/cancelled", params: { requestId: 1 } });
  answer.resolve(undefined);
  expect(await nextOf(await calling)).toBeUndefined();
  expect(server.status().calls).toBe(0);
});
