import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { host, info, port } from "./launch.ts";
import { search } from "./work.ts";
import { structured, zodTools } from "./zod.ts";

const server = new McpServer(info);
for (const { name, ...tool } of zodTools) {
  server.registerTool(name, tool, (query) => structured(search(query)));
}

if (port) {
  const { StreamableHTTPServerTransport } =
    await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
  const { createServer } = await import("node:http");
  // The bench opens one session, so one transport is enough.
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    enableJsonResponse: true,
  });
  await server.connect(transport as Transport);
  createServer((request, response) => transport.handleRequest(request, response)).listen(
    port,
    host,
  );
} else {
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  await server.connect(new StdioServerTransport());
}
