import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { host, info, port, withFeatures } from "../launch.ts";
import { search } from "../work.ts";
import { structured, zodTools } from "../zod.ts";

const features = withFeatures ? await import("./features.ts") : undefined;

function makeServer(): McpServer {
  const server = new McpServer(info);
  for (const { name, ...tool } of zodTools) {
    server.registerTool(name, tool, (query) => structured(search(query)));
  }
  features?.addFeatures(server);
  return server;
}

if (port) {
  const { toNodeHandler } = await import("@modelcontextprotocol/node");
  const { createServer } = await import("node:http");
  const handler = toNodeHandler(createMcpHandler(makeServer));
  createServer(handler as import("node:http").RequestListener).listen(port, host);
} else {
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  serveStdio(makeServer);
}
