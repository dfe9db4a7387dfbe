// A span for each call, by OpenTelemetry's semantic conventions for MCP.
import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { methodOf } from "../../runtime/entry.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";
import type { Soon } from "../../runtime/soon.ts";

const transports = { stdio: "pipe", http: "tcp", execute: undefined };

export function runInSpan(call: Call, run: (call: Call) => Soon<Outcome>): Promise<Outcome> {
  const { kind, name } = call.entry;
  const method = methodOf(call.entry);
  const { channel, id, meta = {} } = call.request;
  const carrier = Object.entries(meta).filter(([, value]) => typeof value === "string");
  const parent = propagation.extract(context.active(), Object.fromEntries(carrier));
  const ambient = trace.getSpanContext(context.active());
  const options = {
    kind: channel === "execute" ? SpanKind.INTERNAL : SpanKind.SERVER,
    // The HTTP request's own span, where the caller's traceparent has taken its place.
    links: ambient && ambient !== trace.getSpanContext(parent) ? [{ context: ambient }] : [],
    attributes: {
      "mcp.method.name": method,
      "jsonrpc.request.id": id === undefined ? undefined : String(id),
      "network.transport": transports[channel],
      ...(channel === "http" && { "network.protocol.name": "http" }),
      ...(kind === "tool" && { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name }),
      ...(kind === "prompt" && { "gen_ai.prompt.name": name }),
    },
  };
  const spanName = kind === "resource" ? method : `${method} ${name}`;
  return trace.getTracer("mcpgen").startActiveSpan(spanName, options, parent, async (span) => {
    const outcome = await run(call);
    if (outcome.status === "error") {
      const rpcCode = outcome.rpc && String(outcome.rpc.code);
      span.setAttributes({
        "error.type": rpcCode ?? "tool_error",
        "rpc.response.status_code": rpcCode,
      });
      // The code, as a message may quote the arguments.
      span.setStatus({ code: SpanStatusCode.ERROR, message: outcome.error.code });
    }
    span.end();
    return outcome;
  });
}
