import { FastMCP } from "fastmcp";
import { host, info, port } from "./launch.ts";
import { search } from "./work.ts";
import { zodTools } from "./zod.ts";

const server = new FastMCP(info);
for (const { inputSchema, ...tool } of zodTools) {
  server.addTool({ ...tool, parameters: inputSchema, execute: async (query) => search(query) });
}

await server.start(
  port
    ? { transportType: "httpStream", httpStream: { host, port, enableJsonResponse: true } }
    : { transportType: "stdio" },
);
