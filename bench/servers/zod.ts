import { z } from "zod";
import { tools } from "./launch.ts";
import { descriptions, statuses } from "./work.ts";

export const record = () =>
  z.object({ id: z.number(), title: z.string(), score: z.number(), starred: z.boolean() });

/** Each tool has schemas of its own, as tools that differ would. */
export const zodTools = tools.map((tool) => ({
  ...tool,
  inputSchema: z.object({
    query: z.string().min(1).max(200).describe(descriptions.query),
    limit: z.int().min(1).max(1000).describe(descriptions.limit),
    status: z.enum(statuses).describe(descriptions.status),
    tags: z.array(z.string()).describe(descriptions.tags),
    archived: z.boolean().optional().describe(descriptions.archived),
  }),
  outputSchema: z.object({ query: z.string(), hits: z.array(record()) }),
}));

export function structured<Data>(data: Data) {
  return {
    content: [{ type: "text" as const, text: JSON.stringify(data) }],
    structuredContent: data,
  };
}
