/** A transport that `run()` has opened. */
export interface Listener {
  /** `stdio`, or a URL. */
  readonly address: string;
  /** How long calls in flight get at shutdown. */
  readonly graceMs: number;
  /** Resolves once the requests that were already accepted have their answers. */
  stopAccepting(): Promise<void>;
  close(): Promise<void>;
}

/** Under the 30 s that orchestrators allow between SIGTERM and SIGKILL. */
export const httpGraceMs = 25_000;
