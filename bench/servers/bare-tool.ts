import { descriptions, statuses } from "./work.ts";

export default (name: string, description: string) => ({
  name,
  description,
  inputSchema: {
    type: "object",
    properties: {
      query: { type: "string", minLength: 1, maxLength: 200, description: descriptions.query },
      limit: { type: "integer", minimum: 1, maximum: 1000, description: descriptions.limit },
      status: { type: "string", enum: statuses, description: descriptions.status },
      tags: { type: "array", items: { type: "string" }, description: descriptions.tags },
      archived: { type: "boolean", description: descriptions.archived },
    },
    required: ["query", "limit", "status", "tags"],
  },
  outputSchema: {
    type: "object",
    properties: {
      query: { type: "string" },
      hits: {
        type: "array",
        items: {
          type: "object",
          properties: {
            id: { type: "number" },
            title: { type: "string" },
            score: { type: "number" },
            starred: { type: "boolean" },
          },
          required: ["id", "title", "score", "starred"],
        },
      },
    },
    required: ["query", "hits"],
  },
});
