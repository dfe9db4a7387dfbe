import { ValibotJsonSchemaAdapter } from "@tmcp/adapter-valibot";
import { McpServer } from "tmcp";
import { tool } from "tmcp/utils";
import { defineTools, info, withFeatures } from "../launch.ts";
import { search } from "../work.ts";
import searchTool from "./tool.ts";

export const server = new McpServer(
  { ...info, description: "The bench's work." },
  {
    adapter: new ValibotJsonSchemaAdapter(),
    capabilities: { tools: {}, ...(withFeatures && { resources: {}, prompts: {} }) },
  },
);

for (const definition of await defineTools(searchTool)) {
  server.tool(definition, (query) => tool.structured(search(query)));
}
