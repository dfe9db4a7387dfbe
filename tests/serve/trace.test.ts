import { SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-node";
import { expect, test } from "vitest";
import { buildSample, post, request } from "./sample.ts";

const { create } = await buildSample();
const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();

const traceId = "4bf92f3577b34da6a3ce929d0e0e4736";
const _meta = { traceparent: `00-${traceId}-00f067aa0ba902b7-01` };

test.each(["g_read_open_fast", "g_read_open_sdk"])(
  "%s is one span under the caller's",
  async (name) => {
    exporter.reset();
    let active;
    const middleware = [(_, next) => ((active = trace.getActiveSpan()), next())];
    await using server = await create({ auth: "none", middleware });
    const message = request("tools/call", { name, _meta }, 7);
    await (await server.fetch(new Request("http://localhost/", post(message)))).text();
    const spans = exporter.getFinishedSpans();
    expect(spans).toHaveLength(1);
    expect(spans[0]).toBe(active);
    expect(spans[0]).toMatchObject({
      name: `tools/call ${name}`,
      kind: SpanKind.SERVER,
      parentSpanContext: { traceId, spanId: "00f067aa0ba902b7" },
      attributes: {
        "mcp.method.name": "tools/call",
        "gen_ai.tool.name": name,
        "jsonrpc.request.id": "7",
      },
    });
  },
);

test("a failure marks the span with its code alone", async () => {
  exporter.reset();
  await using server = await create();
  await server.execute("add", { a: "private" });
  expect(exporter.getFinishedSpans()).toMatchObject([
    {
      status: { code: SpanStatusCode.ERROR, message: "invalid_arguments" },
      attributes: { "error.type": "tool_error" },
    },
  ]);
});
