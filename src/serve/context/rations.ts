// A loop that reports every step must not bury the client, another thread or the other replicas.
import type { ClientLog } from "../../runtime/context.ts";
import type { Peer } from "../../runtime/pipeline/call.ts";

/** What a method tells its client. */
export interface Report {
  readonly progress?: {
    readonly done: number;
    readonly total?: number | undefined;
    readonly message?: string | undefined;
  };
  readonly log?: readonly [level: keyof ClientLog, data: unknown];
}

export type Reporter = Required<Pick<Peer, "progress" | "log">>;

interface Ration {
  readonly atFirst: number;
  readonly perSecond: number;
}

export const rations = {
  /** For log messages, and for progress that goes straight to the client. */
  ample: { atFirst: 1000, perSecond: 100 },
  /** For progress from a thread or a task. */
  scant: { atFirst: 20, perSecond: 10 },
} satisfies Record<string, Ration>;

const dropping = "This call logs too much at this level, so some of its messages are dropped.";

/**
 * Sends one call's reports. Each kind has its own ration, so that chatter cannot crowd out an
 * error or the end.
 */
export function rationed(forProgress: Ration, send: (report: Report) => void): Reporter {
  const started = performance.now();
  const sent = new Map<string, number>();
  let warned: Set<string> | undefined;

  function allows(kind: string, { atFirst, perSecond }: Ration): boolean {
    const count = (sent.get(kind) ?? 0) + 1;
    if (count > atFirst + ((performance.now() - started) * perSecond) / 1000) return false;
    sent.set(kind, count);
    return true;
  }

  return {
    progress(done, total, message) {
      if (allows(done === total ? "end" : "step", forProgress)) {
        send({ progress: { done, total, message } });
      }
    },
    log(level, data) {
      if (allows(level, rations.ample)) return send({ log: [level, data] });
      if (!warned?.has(level)) send({ log: [level, dropping] });
      (warned ??= new Set()).add(level);
    },
  };
}
