import type { Call } from "../../runtime/pipeline/call.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";
import type { Soon } from "../../runtime/soon.ts";

/** Where OpenTelemetry's API keeps the providers that the user has registered. */
const registry = Symbol.for("opentelemetry.js.api.1");

let spans: Promise<typeof import("./spans.ts")> | undefined;

/** Runs a call in a span, where the user has set up tracing. Otherwise nothing is loaded. */
export function trace(call: Call, run: (call: Call) => Soon<Outcome>): Soon<Outcome> {
  const providers = (globalThis as Record<symbol, { trace?: unknown } | undefined>)[registry];
  if (!providers?.trace) return run(call);
  return (spans ??= import("./spans.ts")).then(({ runInSpan }) => runInSpan(call, run));
}
