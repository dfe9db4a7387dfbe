// A task or a thread runs a method away from its request, with a copy of what the request said.
import type { Call, Peer } from "../runtime/call.ts";
import type { ClientLog, Context } from "../runtime/context.ts";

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

/** What a method tells its client, on the way from a thread or a task. */
export interface Report {
  readonly progress?: {
    readonly done: number;
    readonly total?: number | undefined;
    readonly message?: string | undefined;
  };
  readonly log?: readonly [level: keyof ClientLog, data: unknown];
}

type Reporter = Required<Pick<Peer, "progress" | "log">>;

/** A loop may make millions of reports, and each costs another thread or every replica some time. */
const rations = {
  progress: { atFirst: 20, perSecond: 10 },
  log: { atFirst: 1000, perSecond: 100 },
};

/** Sends one call's reports. Each kind has its own ration, so that chatter cannot crowd out an error or the end. */
export function rationed(send: (report: Report) => void): Reporter {
  const started = performance.now();
  const sent = new Map<string, number>();
  function allows(kind: string, { atFirst, perSecond }: typeof rations.log): boolean {
    const count = (sent.get(kind) ?? 0) + 1;
    if (count > atFirst + ((performance.now() - started) * perSecond) / 1000) return false;
    sent.set(kind, count);
    return true;
  }
  return {
    progress(done, total, message) {
      if (allows(done === total ? "end" : "step", rations.progress))
        send({ progress: { done, total, message } });
    },
    log(level, data) {
      if (allows(level, rations.log)) send({ log: [level, data] });
    },
  };
}

export function passOn({ progress, log }: Report, call: Call): void {
  if (progress) call.context.progress(progress.done, progress.total, progress.message);
  if (log) call.context.log[log[0]](log[1]);
}
