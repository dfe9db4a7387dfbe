import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, StartupError } from "../../runtime/errors.ts";
import type { Core } from "../core.ts";
import { atMost } from "../deadline.ts";
import { httpGraceMs, type Listener } from "../lifecycle/listener.ts";
import { isLoopback } from "../loopback.ts";
import type { Settings } from "../settings/table.ts";
import { readText } from "../text-file.ts";
import { requiresAuth } from "./auth.ts";
import { createHandler } from "./handler.ts";
import { NodeInbound, sendAnswer } from "./node-adapter.ts";

/** Longer than a load balancer's usual minute, so that it is the one to close idle connections. */
const keepAliveTimeout = 65_000;

export async function listen(core: Core): Promise<Listener> {
  const { settings } = core;
  const { host, http: port } = settings;
  if (!isLoopback(host) && !requiresAuth(settings) && settings.auth !== "none") {
    throw new StartupError(
      `Serving on ${host} would let anyone on the network call this server. Set MCPGEN_API_KEY or auth; --auth none lets anyone in.`,
    );
  }
  const handler = createHandler(core, "/mcp");
  let unanswered = 0;
  let drained: PromiseWithResolvers<void> | undefined;
  const server = createServer(settings, (request, response) => {
    unanswered++;
    void handler(new NodeInbound(request, response)).then((answer) => {
      if (drained) response.setHeader("connection", "close");
      sendAnswer(response, answer);
      if (--unanswered === 0) drained?.resolve();
    });
  });
  await new Promise<void>((resolve, reject) => {
    server.once("error", (error) =>
      reject(new StartupError(`Cannot listen on ${host} port ${port}: ${error.message}`)),
    );
    server.listen({ host: host.replace(/^\[(.*)\]$/, "$1"), port }, resolve);
  });

  const { address, family, port: bound } = server.address() as AddressInfo;
  const authority = `${family === "IPv6" ? `[${address}]` : address}:${bound}`;
  const closed = Promise.withResolvers<void>();
  return {
    address: `${settings.tlsCert ? "https" : "http"}://${authority}/mcp`,
    graceMs: httpGraceMs,
    async stopAccepting() {
      drained = Promise.withResolvers();
      server.close(() => closed.resolve());
      if (unanswered > 0) await drained.promise;
    },
    async close() {
      // Streams have just ended, and the last answers may still be on their way out.
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      await atMost(3000, closed.promise).finally(() => clearInterval(sweep));
      server.closeAllConnections();
    },
  };
}

function createServer(
  { tlsCert, tlsKey }: Settings,
  onRequest: (request: IncomingMessage, response: ServerResponse) => void,
): Server {
  if (tlsCert === undefined && tlsKey === undefined) {
    return process.getBuiltinModule("node:http").createServer({ keepAliveTimeout }, onRequest);
  }
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new StartupError("HTTPS needs both tlsCert and tlsKey.");
  }
  try {
    const options = { cert: readText(tlsCert), key: readText(tlsKey), keepAliveTimeout };
    return process.getBuiltinModule("node:https").createServer(options, onRequest);
  } catch (error) {
    throw new StartupError(`Cannot use tlsCert and tlsKey: ${messageOf(error)}`);
  }
}
