/** Past this many unread bytes, what is written to stderr is dropped. */
const stderrBacklog = 1024 * 1024;

// Registered, because the CLI and the user's project may each have their own copy of mcpgen.
const guardKey = Symbol.for("mcpgen.stdoutGuard");

export interface StdoutGuard {
  /** Writes to the real stdout. False where the reader is behind. */
  readonly write: (text: string, written?: () => void) => boolean;
  readonly release: () => void;
}

export function isStderrBlocked(): boolean {
  return process.stderr.writableLength > stderrBacklog;
}

/** Sends what anyone else writes to stdout to stderr, where it cannot corrupt the protocol. */
export function guardStdout(): StdoutGuard {
  const existing = Reflect.get(process.stdout, guardKey) as StdoutGuard | undefined;
  if (existing) return existing;
  const { stdout, stderr } = process;
  const writeStdout = stdout.write.bind(stdout);
  const writeStderr = stderr.write.bind(stderr);

  // Always true: a writer told to wait would wait for a "drain" that may never come.
  const divert = (...parameters: unknown[]): true => {
    const done = parameters.at(-1);
    if (!isStderrBlocked()) Reflect.apply(writeStderr, stderr, parameters);
    else if (typeof done === "function") process.nextTick(done);
    return true;
  };
  const guard: StdoutGuard = {
    write: writeStdout,
    release() {
      stdout.write = writeStdout;
      Reflect.deleteProperty(stdout, guardKey);
    },
  };
  stdout.write = stderr.write = divert;
  // A host may close stderr and go on talking.
  stderr.on("error", () => {});
  Reflect.set(stdout, guardKey, guard);
  return guard;
}
