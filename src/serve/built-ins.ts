// The tools that mcpgen adds to the user's. They pass the same pipeline.
import * as decode from "../runtime/codecs/decode.ts";
import * as encode from "../runtime/codecs/encode.ts";
import type { Source } from "../runtime/entry.ts";
import { tool, type Tool } from "../runtime/operations.ts";
import * as returns from "../runtime/returns.ts";
import type { Core } from "./core.ts";

export function builtIn(tools: Readonly<Record<string, Tool>>): Source {
  return { groups: [{ tools }], middleware: [] };
}

export function statusTool(core: Core): Source {
  const string = encode.string();
  const number = encode.number();
  const text = { type: "string" };
  const count = { type: "number" };
  const texts = { type: "array", items: text };
  const properties = {
    name: text,
    version: text,
    uptimeSeconds: count,
    modes: texts,
    tools: texts,
    calls: count,
    errors: count,
    inFlight: count,
  };
  return builtIn({
    server_status: tool({
      mode: "read",
      description:
        "Report this server's name, version, uptime, modes, tools, and counts of calls and errors.",
      inputSchema: { type: "object", properties: {}, required: [] },
      outputSchema: { type: "object", properties, required: Object.keys(properties) },
      input: decode.object({}),
      call: (_, call) => core.status(call.caller),
      output: returns.object(
        encode.object({
          name: string,
          version: string,
          uptimeSeconds: number,
          modes: encode.array(string),
          tools: encode.array(string),
          calls: number,
          errors: number,
          inFlight: number,
        }),
      ),
    }),
  });
}
