import { join } from "node:path";
import { afterAll } from "vitest";
import { compileFiles, importFile, readFolder, writeOutput } from "../compiler/support.ts";

const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.close())));

/** Compiles a project, by default the sample. `start` runs its server in this process. */
export async function build(files = readFolder(join(import.meta.dirname, "sample"))) {
  const compilation = compileFiles(files);
  writeOutput(compilation);
  return {
    main: join(compilation.root, "generated/main.ts"),
    async start(options = {}) {
      const { createServer } = await importFile(compilation.root, "generated/server.ts");
      const defaults = { modes: ["read", "write"], logLevel: "silent", auth: bearerIsName };
      servers.push(await createServer({ ...defaults, ...options }));
      return servers.at(-1);
    },
  };
}

/** `Bearer ann payroll` is the caller ann, with the scope payroll. */
function bearerIsName(request) {
  const [, id, ...scopes] = request.headers.get("authorization").split(" ");
  return { id, scopes };
}

export const eventsOf = async (server) => (await server.execute("events")).data;

export const accepted = (content = {}) => ({ action: "accept", content });

export function http(server, { as = "ann", method = "POST", body, headers, signal }) {
  return server.fetch(
    new Request("http://localhost/mcp", {
      method,
      signal,
      headers: { authorization: `Bearer ${as}`, "content-type": "application/json", ...headers },
      body: body && JSON.stringify(body),
    }),
  );
}

export const bothTypes = { accept: "application/json, text/event-stream" };

/** The JSON-RPC messages of a response, whether it is a stream or not. */
export async function* messagesOf(response) {
  if (response.headers.get("content-type") === "application/json") {
    yield await response.json();
    return;
  }
  for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    for (const [, data] of chunk.matchAll(/^data: (.*)$/gm)) yield JSON.parse(data);
  }
}

export const nextOf = async (messages) => (await messages.next()).value;

export function modernPost(server, method, params, { capabilities, headers, ...options } = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": capabilities ?? { elicitation: {}, roots: {} },
    ...params._meta,
  };
  const name = params.name ?? params.uri;
  return http(server, {
    ...options,
    body: { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } },
    headers: {
      ...bothTypes,
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      ...(name && { "mcp-name": name }),
      ...headers,
    },
  });
}

/** The `result` or `error` of a modern request, as `{ result, error }`. */
export async function modern(...parameters) {
  return (await Array.fromAsync(messagesOf(await modernPost(...parameters)))).at(-1);
}

/** A legacy client, by hand. Each request may name another server (`at`) or caller (`as`). */
export async function legacyClient(server, handshake = {}) {
  const params = {
    protocolVersion: "2025-11-25",
    capabilities: { elicitation: {} },
    clientInfo: { name: "test", version: "1" },
    ...handshake,
  };
  const body = { jsonrpc: "2.0", id: 0, method: "initialize", params };
  const session = (await http(server, { body, headers: bothTypes })).headers.get("mcp-session-id");
  const send = (message, { at = server, headers, ...options } = {}) =>
    http(at, {
      ...options,
      body: message && { jsonrpc: "2.0", ...message },
      headers: { ...bothTypes, "mcp-session-id": session, ...headers },
    });
  const request = async (method, params, options) =>
    messagesOf(await send({ id: 1, method, params }, options));
  return {
    session,
    send,
    request,
    call: (name, args, options) =>
      request("tools/call", { name, arguments: args, _meta: { progressToken: 7 } }, options),
    listen: async (options) => noticesOf(await send(undefined, { method: "GET", ...options })),
  };
}

async function* noticesOf(response) {
  for await (const message of messagesOf(response)) if (message.method !== "ping") yield message;
}
