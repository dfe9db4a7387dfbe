import { beforeAll, describe, expect, test } from "vitest";
import { connections, errorOf, open } from "../support/clients.ts";
import { buildSample, secret } from "./sample.ts";

const { main } = await buildSample();

describe.each(connections)("$client over $transport", (connection) => {
  let client;
  beforeAll(async () => {
    client = await open(connection, { main, env: { SAMPLE_SECRET: secret } });
  });

  test("lists the read tools, with their schemas and hints", async () => {
    const { tools } = await client.listTools();
    expect(client.getServerVersion()).toEqual({ name: "sample", version: "1.2.3" });
    expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
    expect(tools.find(({ name }) => name === "add")).toMatchObject({
      title: "Addition",
      description: "Add two numbers.",
      inputSchema: { type: "object", required: ["a"] },
      outputSchema: { properties: { result: { type: "number" } } },
      annotations: { readOnlyHint: true, idempotentHint: true },
    });
  });

  test("gives each kind of result its form", async () => {
    const resultOf = async (name, args) => {
      const { content, structuredContent } = await client.call(name, args);
      return [content.map((block) => block.text ?? block.data), structuredContent];
    };
    expect(await resultOf("add", { a: 2 })).toEqual([['{"result":3}'], { result: 3 }]);
    expect(await resultOf("echo", { text: '世界 "\n' })).toEqual([['世界 "\n'], undefined]);
    expect(await resultOf("user")).toEqual([['{"id":1,"name":"Ada"}'], { id: 1, name: "Ada" }]);
    expect(await resultOf("nothing")).toEqual([["Done."], undefined]);
    expect(await resultOf("picture")).toEqual([["A dot.", "AQID"], undefined]);
  });

  test("refuses wrong arguments by path, and goes on", async () => {
    const result = await client.call("add", { a: "two", c: 1 });
    expect(result.isError).toBe(true);
    expect(result.structuredContent).toBeUndefined();
    expect(result.content[0].text).toBe(`invalid_arguments: ${errorOf(result).message}`);
    expect(errorOf(result).message).toMatch(/\ba\b.*number.*"two"/);
    expect((await client.call("add", { a: "2" })).structuredContent).toEqual({ result: 3 });
  });

  test("answers an unknown tool with a protocol error", async () => {
    await expect(client.call("ecko")).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining("Did you mean echo?"),
      data: { code: "tool_not_found" },
    });
  });

  test("masks an exception as far as the transport calls for", async () => {
    const { code, message } = errorOf(await client.call("fail", { how: "crash" }));
    const reason = connection.transport === "stdio" ? ": Cannot reach $SAMPLE_SECRET" : "";
    expect(code).toBe("tool_execution_failed");
    expect(message.replace(/[\da-f]{8}/, "ID")).toBe(
      `fail failed${reason} (error id ID in the server's log)`,
    );
  });

  test("carries a cancellation to the method", async () => {
    const seen = [];
    const ran = async () => {
      seen.push(...(await client.call("ran")).structuredContent.result);
      return seen;
    };
    const controller = new AbortController();
    const call = client.call("pause", { ms: 60_000 }, { signal: controller.signal });
    await expect.poll(ran, { timeout: 20_000 }).toEqual(["pause"]);
    controller.abort(new Error("enough"));
    await expect(call).rejects.toThrow(/enough/);
    await expect.poll(ran, { timeout: 20_000 }).toEqual(["pause", "aborted"]);
  });
});

test.each([connections[0], connections[5]])(
  "envelopes results that $client accepts under their schemas",
  async (connection) => {
    const client = await open(connection, { main, args: ["--envelope", "--status-tool"] });
    await client.listTools();
    const envelope = async (name, args) => (await client.call(name, args)).structuredContent;
    expect(await envelope("add", { a: 1 })).toEqual({ ok: true, data: 2, error: null });
    expect(await envelope("echo", { text: "a" })).toEqual({ ok: true, data: "a", error: null });
    expect(await envelope("nothing")).toEqual({ ok: true, data: null, error: null });
    expect(await envelope("fail", { how: "listed" })).toEqual({
      ok: false,
      data: null,
      error: { code: "not_found", message: "No such thing." },
    });
    expect((await envelope("server_status")).data).toMatchObject({ calls: 4, errors: 1 });
  },
);
