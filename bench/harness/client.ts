import assert from "node:assert/strict";
import { once } from "node:events";
import { freePort, httpTransport, untilListening } from "./http.ts";
import { NodeProcess, type Subject } from "./process.ts";
import { type Era, type Params, type Reply, type Transport, versions } from "./protocol.ts";
import { stdioTransport } from "./stdio.ts";

export interface Route {
  readonly transport: "stdio" | "HTTP";
  readonly era: Era;
}

export const routes: readonly Route[] = [
  { transport: "stdio", era: "legacy" },
  { transport: "stdio", era: "modern" },
  { transport: "HTTP", era: "legacy" },
  { transport: "HTTP", era: "modern" },
];

export function describeRoute({ transport, era }: Route): string {
  return `${transport}, ${era} era`;
}

const clientInfo = { name: "bench", version: "1.0.0" };
const envelope = {
  "io.modelcontextprotocol/protocolVersion": versions.modern,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** A small MCP client that owns its server. The official ones are too slow to keep one busy. */
export class Client implements AsyncDisposable {
  readonly server: NodeProcess;
  readonly #transport: Transport;
  readonly #era: Era;
  #lastId = 0;
  /** How many progress notifications have come. */
  progressReports = 0;

  constructor(server: NodeProcess, transport: Transport, era: Era) {
    this.server = server;
    this.#transport = transport;
    this.#era = era;
    transport.notifications.on("notifications/progress", () => this.progressReports++);
  }

  async handshake(): Promise<void> {
    if (this.#era === "modern") return;
    const hello = { protocolVersion: versions.legacy, capabilities: {}, clientInfo };
    const { error } = await this.request("initialize", hello);
    assert.ifError(error);
    await this.#transport.send({ jsonrpc: "2.0", method: "notifications/initialized", params: {} });
  }

  async request(method: string, params: Params = {}): Promise<Reply> {
    const message = this.#message(method, params);
    const reply = await this.#transport.send(message);
    if (reply?.id !== message.id) assert.fail(`${method} got ${JSON.stringify(reply)}`);
    return reply;
  }

  /** Makes a request, and cancels it a moment later. */
  async abandon(method: string, params: Params, afterMs: number): Promise<void> {
    await this.#transport.send(this.#message(method, params), AbortSignal.timeout(afterMs));
  }

  /** Resolves when the server next sends this notification. */
  async notified(method: string): Promise<void> {
    await once(this.#transport.notifications, method, { signal: AbortSignal.timeout(60_000) });
  }

  #message(method: string, params: Params) {
    const _meta = { ...envelope, ...(params._meta as Params | undefined) };
    const sent = this.#era === "modern" ? { ...params, _meta } : params;
    return { jsonrpc: "2.0", id: ++this.#lastId, method, params: sent } as const;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.server[Symbol.asyncDispose]();
  }
}

/** Starts a server, and gives a client that is ready to call it. */
export async function launch(
  subject: Subject,
  { transport, era }: Route,
  probed = true,
): Promise<Client> {
  const port = transport === "HTTP" ? await freePort() : undefined;
  const args = port ? [...subject.args, "--http", `${port}`] : subject.args;
  await using unlessReady = new AsyncDisposableStack();
  const server = unlessReady.use(new NodeProcess({ ...subject, args }, probed));
  if (port) {
    server.child.stdout.resume();
    await untilListening(port, server);
  }
  const channel = port ? httpTransport(port, era, subject.headers) : stdioTransport(server);
  const client = new Client(server, channel, era);
  await client.handshake();
  unlessReady.move();
  return client;
}
