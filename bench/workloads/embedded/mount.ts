import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { mount } from "mcpgen/sdk";
import { loadServer } from "./load.ts";

const server = await loadServer();
serveStdio(() => {
  const own = new McpServer({ name: "bench", version: "1.0.0" });
  mount(server, own);
  return own;
});
