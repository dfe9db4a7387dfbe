// The floor: it parses, calls and serializes, and checks nothing.
import { host, info, port, tools } from "./launch.ts";
import { descriptions, type Query, search, statuses } from "./work.ts";

interface Request {
  id?: number;
  method: string;
  params: { protocolVersion: string; arguments: Query };
}

const object = (properties: object, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});

const list = tools.map((tool) => ({
  ...tool,
  inputSchema: object(
    {
      query: { type: "string", minLength: 1, maxLength: 200, description: descriptions.query },
      limit: { type: "integer", minimum: 1, maximum: 1000, description: descriptions.limit },
      status: { type: "string", enum: statuses, description: descriptions.status },
      tags: { type: "array", items: { type: "string" }, description: descriptions.tags },
      archived: { type: "boolean", description: descriptions.archived },
    },
    ["query", "limit", "status", "tags"],
  ),
  outputSchema: object({
    query: { type: "string" },
    hits: {
      type: "array",
      items: object({
        id: { type: "number" },
        title: { type: "string" },
        score: { type: "number" },
        starred: { type: "boolean" },
      }),
    },
  }),
}));

function resultOf({ method, params }: Request): object {
  if (method === "tools/list") return { tools: list };
  if (method === "initialize") {
    const { protocolVersion } = params;
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: info };
  }
  const data = search(params.arguments);
  return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data };
}

function answer(text: string): string {
  const request = JSON.parse(text) as Request;
  if (request.id === undefined) return "";
  return `${JSON.stringify({ jsonrpc: "2.0", id: request.id, result: resultOf(request) })}\n`;
}

if (port) {
  const server = process.getBuiltinModule("node:http").createServer((request, response) => {
    let body = "";
    request.setEncoding("utf8").on("data", (chunk) => (body += chunk));
    request.on("end", () => {
      response.setHeader("content-type", "application/json").end(answer(body));
    });
  });
  server.listen(port, host);
} else {
  let rest = "";
  process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    process.stdout.write(lines.map(answer).join(""));
  });
}
