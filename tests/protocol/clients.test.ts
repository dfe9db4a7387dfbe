// Each feature, through each real client on each transport.
import { beforeAll, describe, expect, test } from "vitest";
import { connect, connections, errorOf, startHttp } from "../support/clients.ts";
import { accepted, build } from "./support.ts";

const { main } = await build();
const args = ["--modes", "read,write"];
const { url } = await startHttp(main, { args });

describe.each(connections)("$client on $transport", ({ client: kind, transport }) => {
  const isModern = kind === "v2 modern";
  const notices = [];
  const questions = [];
  let answers = [];
  let client;

  const target = transport === "http" ? { url } : { main, args };
  const events = async () => (await client.call("events")).structuredContent.result;
  const read = async (uri) => (await client.readResource({ uri })).contents;
  const heard = (method) => notices.filter((it) => it.method === `notifications/${method}`);
  const complete = async (ref, name, value) =>
    (await client.complete({ ref, argument: { name, value } })).completion;

  beforeAll(async () => {
    const { ListRootsRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
    client = await connect(kind, target, {
      capabilities: { roots: {} },
      elicit(question) {
        questions.push(question);
        return answers.shift();
      },
      prepare(it) {
        it.fallbackNotificationHandler = async (notice) => void notices.push(notice);
        it.setRequestHandler(kind === "v1" ? ListRootsRequestSchema : "roots/list", () => ({
          roots: [{ uri: "file:///work" }],
        }));
      },
    });
  });

  test("lists the resources and prompts that the caller may use", async () => {
    const { resources } = await client.listResources();
    expect(resources.map(({ uri }) => uri)).toEqual(
      ["welcome", "logo", "broken", "scarce", "books/1", "books/2"].map((it) => `lib://${it}`),
    );
    expect(resources.at(-1)).toMatchObject({ name: "Emma", description: "One book." });
    const { resourceTemplates } = await client.listResourceTemplates();
    expect(resourceTemplates.map(({ name }) => name)).toEqual(["book", "file", "size"]);
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["review"]);
  });

  test("reads text, bytes and JSON, with variables decoded by type", async () => {
    expect(await read("lib://welcome")).toEqual([
      { uri: "lib://welcome", mimeType: "text/markdown", text: "# Welcome" },
    ]);
    expect(await read("lib://logo")).toEqual([
      { uri: "lib://logo", mimeType: "application/octet-stream", blob: "AQID" },
    ]);
    expect(await read("lib://books/7?format=long")).toMatchObject([
      { mimeType: "application/json", text: '{"id":7,"format":"long"}' },
    ]);
    expect(await read("lib://books/7")).toMatchObject([{ text: '{"id":7,"format":"short"}' }]);
    expect(await read("lib://files/a/caf%C3%A9.md")).toMatchObject([{ text: "file a/café.md" }]);
    expect(await read("lib://files/abc/size")).toMatchObject([{ text: "3" }]);
  });

  test("refuses a resource that is missing, misspelt or out of scope", async () => {
    for (const uri of ["lib://books/100", "lib://nothing", "lib://files/a/%2E%2E/b", "no uri"]) {
      await expect(read(uri)).rejects.toMatchObject({ code: -32602, data: { uri } });
    }
    await expect(read("lib://books/0")).rejects.toThrow(/invalid_arguments: id: .*at least 1/);
    await expect(read("lib://payroll/ann")).rejects.toThrow(/permission_denied/);
    const error = await read("lib://broken").catch((thrown) => thrown);
    expect(error.code).toBe(-32603);
    expect(error.message.includes("db.internal")).toBe(transport === "stdio");
  });

  test("fills a prompt from text arguments", async () => {
    const get = (values) => client.getPrompt({ name: "review", arguments: values });
    expect(await get({ title: "Emma", tone: "", words: "9" })).toMatchObject({
      description: "Review a book.",
      messages: [{ role: "user", content: { type: "text", text: "Review Emma: kind, 10 words" } }],
    });
    await expect(get({})).rejects.toMatchObject({ code: -32602 });
    await expect(get({ title: "?" })).rejects.toMatchObject({ data: { code: "unknown_book" } });
    await expect(client.getPrompt({ name: "none" })).rejects.toMatchObject({ code: -32602 });
  });

  test("completes from a union and from a method", async () => {
    const review = { type: "ref/prompt", name: "review" };
    expect((await complete(review, "tone", "K")).values).toEqual(["kind", "keen"]);
    expect((await complete(review, "constructor", "")).values).toEqual([]);
    const many = await complete({ type: "ref/resource", uri: "lib://files/{+path}" }, "path", "a");
    expect(many).toMatchObject({ values: { length: 100, 0: "a0" }, total: 150, hasMore: true });
  });

  test("returns rich and structured results", async () => {
    await client.listTools();
    expect((await client.call("chart")).content).toEqual([
      { type: "text", text: "Sales" },
      { type: "image", data: "AQ==", mimeType: "image/png" },
      { type: "resource_link", uri: "lib://welcome", name: "lib://welcome" },
    ]);
    const located = await client.call("locate", { region: "Zürich" });
    expect(located.structuredContent).toEqual({ region: "Zürich" });
  });

  test("sends only progress that advances, and logs at the client's level", async () => {
    const steps = [];
    const options = { onprogress: (step) => steps.push(step) };
    const _meta = { "io.modelcontextprotocol/logLevel": "info" };
    if (isModern) await client.callTool({ name: "work", _meta }, options);
    else await client.setLoggingLevel("info").then(() => client.call("work", {}, options));
    expect(steps).toMatchObject([
      { progress: 1, total: 2, message: "step 1" },
      { progress: 2, total: 2, message: "step 2" },
    ]);
    expect(heard("message")).toMatchObject([
      { params: { level: "warning", data: { disk: "low" } } },
    ]);
  });

  test("cancellation reaches the method", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onprogress: () => controller.abort() };
    await expect(client.call("hang", {}, options)).rejects.toThrow(/abort/i);
    await expect.poll(events).toEqual(["aborted"]);
  });

  test("a confirmed method runs once, and a declined one never", async () => {
    answers = [{ action: "decline" }, { action: "cancel" }, accepted()];
    for (const code of ["confirmation_declined", "confirmation_declined", undefined]) {
      expect(errorOf(await client.call("shred", { path: "a.txt" }))?.code).toBe(code);
    }
    expect(questions.splice(0).map(({ message }) => message)).toEqual(
      Array(3).fill("Shred a.txt?"),
    );
    expect(await events()).toEqual(["shred a.txt 1"]);
  });

  test("forms are settled and decoded before the method starts", async () => {
    answers = [accepted(), accepted({ day: "2027-03-01T00:00:00Z" }), { action: "decline" }];
    expect((await client.call("book")).content[0].text).toBe("2027 undefined");
    const messages = questions.splice(0).map(({ message }) => message);
    expect(messages).toEqual(["Book a trip?", "When?", "Which seat?"]);
    answers = [accepted(), { action: "cancel" }, accepted({ row: 0 })];
    expect(errorOf(await client.call("book")).code).toBe("invalid_arguments");
    expect(await events()).toEqual(["book"]);
  });

  test("a method asks for itself, and is confirmed only once", async () => {
    const roots = '{"roots":[{"uri":"file:///work"}]}';
    expect((await client.call("roots", { topic: "mine" })).content[0].text).toBe(`mine: ${roots}`);
    questions.length = 0;
    answers = [accepted()];
    expect((await client.call("publish")).content[0].text).toBe(`published: ${roots}`);
    expect(questions).toHaveLength(1);
  });

  test("a ProtocolError and an unknown tool are JSON-RPC errors", async () => {
    await expect(client.call("refuse")).rejects.toMatchObject({
      code: -31000,
      data: { retry: false },
    });
    await expect(client.call("nope")).rejects.toMatchObject({
      code: -32602,
      data: { code: "tool_not_found" },
    });
  });

  test("hears of changed lists, and of the resources that it subscribed to", async () => {
    const lists = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
    if (isModern) {
      await client.listen({
        ...lists,
        resourceSubscriptions: ["lib://books/1", "lib://payroll/ann"],
      });
    } else {
      const subscribe = (uri) => client.subscribeResource({ uri });
      await Promise.all(["lib://books/1", "lib://books/2"].map(subscribe));
      await client.unsubscribeResource({ uri: "lib://books/2" });
      await subscribe("lib://payroll/ann").catch(() => {});
    }
    await client.call("touch", { uris: ["lib://books/2", "lib://payroll/ann", "lib://books/1"] });
    await expect
      .poll(() => heard("resources/updated").map(({ params }) => params.uri))
      .toEqual(["lib://books/1"]);

    await client.call("toggle", { pattern: "*", on: true });
    for (const [pattern, list] of [
      ["chart", "tools"],
      ["review", "prompts"],
      ["logo", "resources"],
    ]) {
      await client.call("toggle", { pattern, on: false });
      await expect.poll(() => heard(`${list}/list_changed`)).toHaveLength(1);
    }
    await expect(client.call("chart")).rejects.toMatchObject({ code: -32602 });
    await expect(read("lib://logo")).rejects.toMatchObject({ code: -32602 });
    await client.call("toggle", { pattern: "*", on: true });
    expect(await read("lib://logo")).toHaveLength(1);
  });

  test("a client that cannot ask is refused", async () => {
    const mute = await connect(kind, target);
    expect(errorOf(await mute.call("shred", { path: "a" })).code).toBe("confirmation_required");
    expect((await mute.call("events")).structuredContent.result).toEqual([]);
    await mute.close();
  });
});
