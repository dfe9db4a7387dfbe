import { prompt, resource, tool } from "tmcp/utils";
import * as v from "valibot";
import { eventKinds, noteText, reviewPrompt, type Tree } from "../feature-work.ts";
import { search } from "../work.ts";
import { server } from "./server.ts";
import searchTool from "./tool.ts";

const count = v.object({ count: v.number() });
const tree: v.GenericSchema<Tree> = v.object({
  label: v.string(),
  children: v.array(v.lazy(() => tree)),
});
const event = v.variant(
  "kind",
  Array.from({ length: eventKinds }, (_, index) =>
    v.object({ kind: v.literal(`kind${index}`), [`value${index}`]: v.number() }),
  ),
);
const bytes = v.object({ data: v.pipe(v.string(), v.base64()) });
const description = "Part of the bench.";

server.tool(searchTool("search_later", description), async (query) =>
  tool.structured(search(query)),
);
server.tool(
  {
    name: "count_records",
    description,
    schema: v.object({ records: searchTool("", "").outputSchema.entries.hits }),
    outputSchema: count,
  },
  ({ records }) => tool.structured({ count: records.length }),
);
server.tool(
  {
    name: "count_events",
    description,
    schema: v.object({ events: v.array(event) }),
    outputSchema: count,
  },
  ({ events }) => tool.structured({ count: events.length }),
);
server.tool(
  { name: "echo_tree", description, schema: v.object({ tree }), outputSchema: v.object({ tree }) },
  (input) => tool.structured(input),
);
server.tool({ name: "echo_bytes", description, schema: bytes, outputSchema: bytes }, ({ data }) =>
  tool.structured({ data: Uint8Array.fromBase64(data).toBase64() }),
);
server.tool(
  { name: "report_progress", description, schema: count, outputSchema: count },
  (input) => {
    server.progress(1, 2);
    return tool.structured(input);
  },
);
server.template({ name: "note", description, uri: "notes://all/{id}" }, (uri, { id }) =>
  resource.text(uri, noteText(String(id)), "text/plain"),
);
server.prompt(
  { name: "review", description, schema: v.object({ topic: v.string() }) },
  ({ topic }) => prompt.message(reviewPrompt(topic)),
);
