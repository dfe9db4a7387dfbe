// A task or a thread runs a method away from its request, with a copy of what the request said.
import type { Context } from "../../runtime/context.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import type { Report } from "./rations.ts";

type Mcp = Context["mcp"];

export interface McpSnapshot {
  readonly id: string | number;
  /** Only the trace context: the rest of `_meta` may hold anything, a token too. */
  readonly trace: Readonly<Record<string, unknown>>;
  readonly envelope?: Readonly<Record<string, unknown>> | undefined;
  readonly inputResponses?: Readonly<Record<string, unknown>> | undefined;
  readonly requestState?: unknown;
}

export function snapshotOf(mcp: Mcp | undefined): McpSnapshot {
  if (!mcp) return { id: 0, trace: {} };
  const { id, _meta = {}, envelope, inputResponses, requestState } = mcp.mcpReq;
  const trace = { traceparent: _meta.traceparent, tracestate: _meta.tracestate };
  return { id, trace, envelope, inputResponses, requestState: requestState() };
}

/** A `context.mcp` that can read the answers to `inputRequired(…)`, and cannot reach the client. */
export function detachedMcp(snapshot: McpSnapshot, signal: () => AbortSignal): Mcp {
  const { id, envelope, inputResponses, requestState } = snapshot;
  const refuse = (): Promise<never> =>
    Promise.reject(
      new Error(
        "A @task or @worker method cannot reach the client through context.mcp. Use context.progress and context.log, or return inputRequired(…).",
      ),
    );
  return {
    mcpReq: {
      id,
      method: "tools/call",
      ...(envelope && { envelope }),
      ...(inputResponses && { inputResponses }),
      requestState: <State>() => requestState as State | undefined,
      get signal() {
        return signal();
      },
      send: refuse,
      notify: refuse,
      log: refuse,
      elicitInput: refuse,
      requestSampling: refuse,
    },
  };
}

export function passOn({ progress, log }: Report, call: Call): void {
  if (progress) call.context.progress(progress.done, progress.total, progress.message);
  if (log) call.context.log[log[0]](log[1]);
}
