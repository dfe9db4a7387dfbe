// The floor: it parses, calls and serializes, and checks nothing.
import searchTool from "./bare-tool.ts";
import { defineTools, host, info, port } from "./launch.ts";
import { type Query, search } from "./work.ts";

interface Request {
  id?: number;
  method: string;
  params: { protocolVersion: string; arguments: Query };
}

const list = await defineTools(searchTool);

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
