import { type McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { z } from "zod";
import { eventKinds, noteText, reviewPrompt, type Tree } from "../feature-work.ts";
import { search } from "../work.ts";
import { record, structured, zodTools } from "../zod.ts";

const count = z.object({ count: z.number() });
const tree: z.ZodType<Tree> = z.object({
  label: z.string(),
  children: z.array(z.lazy(() => tree)),
});
const member = (index: number) =>
  z.object({ kind: z.literal(`kind${index}`), [`value${index}`]: z.number() });
const event = z.discriminatedUnion("kind", [
  member(0),
  ...Array.from({ length: eventKinds - 1 }, (_, index) => member(index + 1)),
]);

const takesRecords = { inputSchema: z.object({ records: z.array(record()) }), outputSchema: count };
const takesEvents = { inputSchema: z.object({ events: z.array(event) }), outputSchema: count };
const echoing = <Schema>(schema: Schema) => ({ inputSchema: schema, outputSchema: schema });
const echoesTree = echoing(z.object({ tree }));
const echoesBytes = echoing(z.object({ data: z.base64() }));
const topic = z.object({ topic: z.string() });
const notes = new ResourceTemplate("notes://all/{id}", { list: undefined });

export function addFeatures(server: McpServer): void {
  server.registerTool("search_later", zodTools[0]!, async (query) => structured(search(query)));
  server.registerTool("count_records", takesRecords, ({ records }) =>
    structured({ count: records.length }),
  );
  server.registerTool("count_events", takesEvents, ({ events }) =>
    structured({ count: events.length }),
  );
  server.registerTool("echo_tree", echoesTree, (input) => structured(input));
  server.registerTool("echo_bytes", echoesBytes, ({ data }) =>
    structured({ data: Uint8Array.fromBase64(data).toBase64() }),
  );
  server.registerTool("report_progress", echoing(count), async (input, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken !== undefined) {
      const params = { progressToken, progress: 1, total: 2 };
      await mcpReq.notify({ method: "notifications/progress", params });
    }
    return structured(input);
  });
  server.registerResource("note", notes, {}, ({ href }, { id }) => ({
    contents: [{ uri: href, mimeType: "text/plain", text: noteText(String(id)) }],
  }));
  server.registerPrompt("review", { argsSchema: topic }, (input) => ({
    messages: [{ role: "user", content: { type: "text", text: reviewPrompt(input.topic) } }],
  }));
}
