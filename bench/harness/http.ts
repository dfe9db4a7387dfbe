import { EventEmitter, once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { NodeProcess } from "./process.ts";
import {
  cancellation,
  type Era,
  type Message,
  type Reply,
  type Transport,
  versions,
} from "./protocol.ts";

export const host = "127.0.0.1";

export async function freePort(): Promise<number> {
  await using server = createServer().listen(0, host);
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

export async function untilListening(port: number, { ended }: NodeProcess): Promise<void> {
  for (;;) {
    const socket = connect(port, host);
    const outcome = await Promise.race([once(socket, "connect").catch(() => sleep(20)), ended]);
    socket.destroy();
    if (outcome instanceof Error) throw outcome;
    if (outcome) return;
  }
}

/** @param headers - Read anew for each request. */
export function httpTransport(
  port: number,
  era: Era,
  headers: Readonly<Record<string, string>> = {},
): Transport {
  // Closes an idle connection before the server would, so that no request meets a closing one.
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  const standing: Record<string, string> = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": versions[era],
  };

  const notifications = new EventEmitter();

  async function post(message: Message, signal?: AbortSignal): Promise<Reply | undefined> {
    const all = { ...standing, ...headers, ...(era === "modern" && routingHeaders(message)) };
    const sent = request({ host, port, path: "/mcp", method: "POST", agent, headers: all, signal });
    const [response] = (await once(sent.end(JSON.stringify(message)), "response")) as [
      IncomingMessage,
    ];
    const session = response.headers["mcp-session-id"];
    if (typeof session === "string") standing["mcp-session-id"] = session;

    let body = "";
    response.setEncoding("utf8").on("data", (chunk) => (body += chunk));
    await once(response, "end");
    if (message.id === undefined) return undefined;
    for (const received of messagesIn(body, response)) {
      if (!("method" in received)) return received;
      notifications.emit(received.method);
    }
    if (signal) return undefined;
    throw new Error(`HTTP ${response.statusCode}: ${body.slice(0, 300)}`);
  }

  return {
    notifications,
    async send(message, signal) {
      try {
        return await post(message, signal);
      } catch (error) {
        if (!signal?.aborted) throw error;
        // Hanging up is the modern way to cancel. The legacy era needs to be told.
        return era === "legacy" ? post(cancellation(message.id)) : undefined;
      }
    },
  };
}

function routingHeaders({ method, params }: Message): Record<string, string> {
  const name = params.name ?? params.uri;
  return { "mcp-method": method, ...(typeof name === "string" && { "mcp-name": name }) };
}

function messagesIn(body: string, { headers }: IncomingMessage): (Reply | Message)[] {
  const streamed = headers["content-type"]?.startsWith("text/event-stream");
  const texts = streamed ? (body.match(/(?<=^data: ?)\{.*/gm) ?? []) : [body];
  return texts.filter((text) => text.startsWith("{")).map((text) => JSON.parse(text));
}
