// The fast path and the SDK give the same answers, to good requests and to damaged ones.
import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/server";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createHttpBridge } from "../../src/serve/sdk/http.ts";
import { bridgeStdio } from "../../src/serve/sdk/stdio.ts";
import { StdioConnection } from "../../src/serve/stdio/connection.ts";
import { legacyVersions, modernVersion, readPlain } from "../../src/serve/wire/plain.ts";
import { buildProject } from "../support/project.ts";
import { post } from "./sample.ts";

const { out } = await buildProject({
  "mcpgen.config.json": '{ "instructions": "Be \\"brief\\"." }',
  "app.ts": `
    import { ToolError, text, type Content } from "mcpgen";
    import { ProtocolError } from "mcpgen/sdk";
    /** Add. @tool read @title Sum @closedWorld */
    export function add(a: number, b = 1): number { return a + b; }
    /** @tool read */
    export async function echo(a: unknown): Promise<string> { return JSON.stringify(a); }
    /** @tool read */
    export function record(a = "x"): { a: string; list: number[] } { return { a, list: [1] }; }
    /** @tool read */
    export function rows(): { id: number; on: boolean }[] {
      const row = () => ({ id: 1, on: true });
      const sly = Object.defineProperty(row(), "toJSON", { value: () => "secret" });
      const wide = { ...row(), secret: 1 };
      return [row(), wide, { on: true, id: 2 }, { id: 3, on: 1 as never }, sly, Object.create(row())];
    }
    /** @tool read */
    export function blocks(): Content[] { return [text("a")]; }
    /** @tool read */
    export function nothing(): void {}
    /** @tool write */
    export function change(): void {}
    /** @tool read */
    export function fail(a = 0): void {
      if (a === 0) throw new ToolError("No.", { code: "no" });
      throw a === 1 ? new Error("Oops.") : new ProtocolError(-32000 - a, "Bad.", { a });
    }
    /** @prompt */
    export function greet(name: string): string { return name; }
    /** Review. @prompt */
    export function review(/** @integer */ a = 0, b = "b"): string { return a > 0 ? \`\${fail(a)}\` : b; }
    /** @prompt @scope staff */
    export function internal(): string { return ""; }
    /** @resource notes://logo */
    export function logo(): Uint8Array { return Uint8Array.of(1, 2); }
    /** @resource notes://locked @scope staff */
    export function locked(): string { return ""; }
    /** @resource notes://failing/{a} */
    export function failing(a: number): string { return \`\${fail(a)}\`; }
    /** @resource notes://rows/{id} */
    export function row(id: number): { id: number } | undefined {
      const wide = { id, secret: 1 };
      return id === 1 ? wide : undefined;
    }
    /** @resource notes://all */
    export function notes(): string { return ""; }
    /** @resource notes://{id} */
    export function note(id: string): string { return id; }
  `,
});
const { createServer } = await import(`${out}/server.ts`);
const runs = Number(process.env.RUNS ?? 1);

const key = (name) => `io.modelcontextprotocol/${name}`;
const junk = fc.constantFrom(null, true, 1, 1.5, "", "x", [], [{}], {}, { a: 1 }, { a: {} });
/** Mostly the good value. */
const mostly = (good) => fc.oneof({ arbitrary: good, weight: 24 }, junk, fc.constant(undefined));
const rarely = (value) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 15 }, value, junk);

const capabilities = fc.record({
  roots: rarely(fc.record({ listChanged: mostly(fc.boolean()) })),
  sampling: rarely(fc.record({ tools: mostly(fc.constant({})) })),
  elicitation: rarely(fc.record({ form: fc.record({ applyDefaults: mostly(fc.boolean()) }) })),
  experimental: rarely(fc.record({ x: mostly(fc.constant({ y: 1 })) })),
  extensions: rarely(fc.record({ [key("tasks")]: mostly(fc.constant({})) })),
});
const clientInfo = fc.record({
  name: mostly(fc.string()),
  version: mostly(fc.constant("1")),
  title: rarely(fc.string()),
  icons: rarely(
    fc.array(
      fc.record({
        src: mostly(fc.string()),
        sizes: rarely(fc.array(junk)),
        theme: rarely(fc.constant("dark")),
      }),
    ),
  ),
});
const anyMeta = {
  progressToken: rarely(fc.nat()),
  "vendor/key": rarely(fc.string()),
  [key("related-task")]: rarely(fc.constant({ taskId: "t" })),
};
const metaIn = {
  legacy: fc.oneof(fc.constant(undefined), mostly(fc.record(anyMeta))),
  modern: fc.record({
    ...anyMeta,
    [key("protocolVersion")]: mostly(fc.constant(modernVersion)),
    [key("clientCapabilities")]: mostly(capabilities),
    [key("clientInfo")]: mostly(clientInfo),
    [key("logLevel")]: rarely(fc.constant("info")),
  }),
};

const small = fc.oneof(
  fc.constantFrom(0, 1, 2, 21, 42, "3"),
  fc.string({ unit: "binary", maxLength: 4 }),
  fc.jsonValue({ maxDepth: 2 }),
);
const paths = [
  "all",
  "logo",
  "locked",
  "a%20b",
  "a/b",
  "..",
  "rows/1",
  "rows/2",
  "rows/x",
  ...[0, 1, 2, 21, 42].map((a) => `failing/${a}`),
];
const bodies = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.tuple(
      fc.constant("tools/call"),
      fc.record({
        name: mostly(
          fc.constantFrom(
            "add",
            "echo",
            "record",
            "rows",
            "blocks",
            "nothing",
            "change",
            "fail",
            "nope",
          ),
        ),
        arguments: mostly(
          fc.dictionary(fc.constantFrom("a", "a", "a", "b", "__proto__"), small, { maxKeys: 2 }),
        ),
        task: rarely(fc.constant({})),
      }),
    ),
  },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constantFrom(
        "tools/list",
        "prompts/list",
        "resources/list",
        "resources/templates/list",
        "ping",
        "server/discover",
        "nope",
      ),
      fc.record({ cursor: rarely(fc.string()) }),
    ),
  },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constant("resources/read"),
      fc.record({
        uri: mostly(fc.constantFrom(...paths).map((path) => `notes://${path}`)),
        requestState: rarely(fc.string()),
      }),
    ),
  },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constant("prompts/get"),
      fc.record({
        name: mostly(fc.constantFrom("review", "review", "greet", "internal", "nope")),
        arguments: mostly(
          fc.dictionary(
            fc.constantFrom("a", "a", "b", "name", "__proto__"),
            mostly(fc.constantFrom("", "0", "1", "2", "21", "42", "x")),
            { maxKeys: 2 },
          ),
        ),
      }),
    ),
  },
  fc.tuple(
    fc.constant("initialize"),
    fc.record({
      protocolVersion: mostly(fc.constantFrom(...legacyVersions, modernVersion, "1999-01-01")),
      capabilities: mostly(capabilities),
      clientInfo: mostly(clientInfo),
    }),
  ),
);

const requestIn = (era) =>
  fc
    .record({
      id: fc.oneof(fc.nat(), fc.string()),
      body: bodies,
      _meta: metaIn[era],
      extra: rarely(junk),
    })
    .map(({ id, body: [method, params], _meta, extra }) =>
      JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, _meta }, extra }),
    );

/** Error ids are random. */
const comparable = (text) => JSON.parse(text.replaceAll(/error id [\da-f]{8}/g, "error id"));

test("the fast path knows the SDK's versions", () => {
  expect(legacyVersions).toEqual(SUPPORTED_PROTOCOL_VERSIONS);
});

test.each([false, true])("over HTTP, with envelope %s", async (envelope) => {
  await using server = await createServer({
    auth: "none",
    logLevel: "silent",
    rateLimit: "1000000/s",
    envelope,
  });
  const core = server.serving();
  const answerOf = async (response) => {
    const text = await response.text();
    const body = comparable(/^data: (.+)$/m.exec(text)?.[1] ?? text);
    return { status: response.status, body, hasSession: response.headers.has("mcp-session-id") };
  };
  const damage = fc.record({
    "mcp-protocol-version": rarely(fc.constant(modernVersion)),
    "mcp-method": rarely(fc.constant("ping")),
    "mcp-name": rarely(fc.constant("add")),
  });
  const exchange = fc
    .constantFrom("legacy", "modern")
    .chain((era) => fc.tuple(fc.constant(era), requestIn(era), damage));
  let plain = 0;
  const property = fc.asyncProperty(exchange, async ([era, text, damaged]) => {
    const message = JSON.parse(text);
    const named = message.params.uri ?? message.params.name;
    const name = /^[\w:/%.]+$/.test(named) ? named : "";
    const headers = {
      accept: "application/json, text/event-stream",
      ...(era === "modern" && {
        "mcp-protocol-version": modernVersion,
        "mcp-method": message.method,
        "mcp-name": name,
      }),
      ...Object.fromEntries(
        Object.entries(damaged).filter(([, value]) => typeof value === "string"),
      ),
    };
    const request = () => new Request("http://localhost/mcp", post(text, headers));
    if (readPlain(message)) plain++;
    const fromSdk = await answerOf(
      await core.part(createHttpBridge).handle(request(), core.localCaller, message),
    );
    expect(await answerOf(await server.fetch(request()))).toEqual(fromSdk);
  });
  await fc.assert(property, { seed: envelope ? 1 : 2, numRuns: 700 * runs });
  expect(plain).toBeGreaterThan(200);
});

test("over stdio, through a whole conversation", async () => {
  await using server = await createServer({ logLevel: "silent" });
  const core = server.serving();
  const conversation = fc
    .constantFrom(["legacy", "modern"], ["modern", "legacy"])
    .chain(([usual, odd]) =>
      fc.array(fc.oneof({ arbitrary: requestIn(usual), weight: 8 }, requestIn(odd)), {
        maxLength: 6,
      }),
    );
  const property = fc.asyncProperty(conversation, async (requests) => {
    let fast, slow;
    const connection = new StdioConnection(core, (line) => fast.resolve(line));
    const bridge = bridgeStdio(core, (message) => slow.resolve(JSON.stringify(message)));
    for (const text of requests) {
      [fast, slow] = [Promise.withResolvers(), Promise.withResolvers()];
      connection.receive(text);
      bridge.receive(JSON.parse(text));
      expect(comparable(await fast.promise)).toEqual(comparable(await slow.promise));
    }
    await Promise.all([connection.close(), bridge.close()]);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 * runs });
});
