// Real clients, and real servers for them to talk to.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as V1Stdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as V1Http } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll } from "vitest";

export const clientKinds = ["v1", "v2 legacy", "v2 modern"];

/** Each client on each transport, for `describe.each`. */
export const connections = ["stdio", "http"].flatMap((transport) =>
  clientKinds.map((client) => ({ client, transport })),
);

const clients = [];
const children = [];
afterAll(async () => {
  await Promise.allSettled(clients.map((client) => client.close()));
  children.forEach((child) => child.kill("SIGKILL"));
});

/** Starts Node, and collects its stderr. It is killed when the test file ends. */
export function startNode(args, { env = {}, ...options } = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, ...options });
  children.push(child);
  const exited = once(child, "close").then(([status, signal]) => status ?? signal);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  return {
    child,
    exited,
    stderr: () => stderr,
    /** Resolves to the first match in stderr, past or future. */
    async logged(pattern) {
      while (!pattern.test(stderr)) {
        const next = await Promise.race([once(child.stderr, "data"), exited.then(() => "exit")]);
        if (next === "exit" && !pattern.test(stderr))
          throw new Error(`No ${pattern} in:\n${stderr}`);
      }
      return pattern.exec(stderr);
    },
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** Serves a `main.ts` on a free loopback port. */
export async function startHttp(main, { args = [], ...options } = {}) {
  const server = startNode([main, "--http", "0", ...args], options);
  const [, url] = await server.logged(/"address":"([^"]+)"/);
  return { ...server, url };
}

/**
 * Connects a client to `{ url, headers? }`, or over stdio to `{ main, args?, env?, cwd? }`.
 * With `elicit`, the client can ask, and that function answers.
 */
export async function connect(kind, target, { elicit, capabilities = {}, prepare } = {}) {
  const isV1 = kind === "v1";
  const client = new (isV1 ? V1Client : Client)(
    { name: "test", version: "1.0.0" },
    {
      capabilities: { ...(elicit && { elicitation: { form: {} } }), ...capabilities },
      ...(kind === "v2 modern" && { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    },
  );
  if (elicit) {
    const request = isV1 ? ElicitRequestSchema : "elicitation/create";
    client.setRequestHandler(request, ({ params }) => elicit(params));
  }
  prepare?.(client);
  const { url, headers, main, args = [], env, cwd } = target;
  const transport = url
    ? new (isV1 ? V1Http : StreamableHTTPClientTransport)(new URL(url), {
        requestInit: { headers },
      })
    : new (isV1 ? V1Stdio : StdioClientTransport)({
        command: process.execPath,
        args: [main, ...args],
        env: { ...process.env, ...env },
        cwd,
        stderr: "ignore",
      });
  clients.push(client);
  await client.connect(transport);
  // These clients drop a progress report that they read in one chunk with its call's answer.
  const receive = transport.onmessage;
  transport.onmessage = (message, extra) =>
    "method" in message
      ? receive(message, extra)
      : queueMicrotask(() => process.nextTick(receive, message, extra));
  /** `callTool`, with the same parameters on both lines of the SDK. */
  client.call = (name, args, options) =>
    client.callTool({ name, arguments: args }, ...(isV1 ? [undefined, options] : [options]));
  return client;
}

/** Starts a server and connects to it, for one of `connections`. */
export async function open({ client, transport }, target, options) {
  const { main, headers, ...rest } = target;
  if (transport === "stdio") return connect(client, target, options);
  return connect(client, { url: (await startHttp(main, rest)).url, headers }, options);
}

/** The `{ code, message }` of a failed result. */
export function errorOf(result) {
  return result._meta?.["mcpgen/error"];
}
