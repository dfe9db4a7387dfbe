import { ValibotJsonSchemaAdapter } from "@tmcp/adapter-valibot";
import { McpServer } from "tmcp";
import { tool } from "tmcp/utils";
import * as v from "valibot";
import { info, tools, withFeatures } from "../launch.ts";
import { descriptions, search, statuses } from "../work.ts";

export const server = new McpServer(
  { ...info, description: "The bench's work." },
  {
    adapter: new ValibotJsonSchemaAdapter(),
    capabilities: { tools: {}, ...(withFeatures && { resources: {}, prompts: {} }) },
  },
);

export const record = () =>
  v.object({ id: v.number(), title: v.string(), score: v.number(), starred: v.boolean() });

for (const { name, description } of tools) {
  const schema = v.object({
    query: v.pipe(v.string(), v.minLength(1), v.maxLength(200), v.description(descriptions.query)),
    limit: v.pipe(
      v.number(),
      v.integer(),
      v.minValue(1),
      v.maxValue(1000),
      v.description(descriptions.limit),
    ),
    status: v.pipe(v.picklist(statuses), v.description(descriptions.status)),
    tags: v.pipe(v.array(v.string()), v.description(descriptions.tags)),
    archived: v.optional(v.pipe(v.boolean(), v.description(descriptions.archived))),
  });
  const outputSchema = v.object({ query: v.string(), hits: v.array(record()) });
  server.tool({ name, description, schema, outputSchema }, (query) =>
    tool.structured(search(query)),
  );
}
