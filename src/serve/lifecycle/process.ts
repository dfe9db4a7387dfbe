// A running server's hold on its process: signals, stray errors and the exit.
import { stackOf } from "../../runtime/errors.ts";
import type { Log } from "../../runtime/log.ts";

/** How long stderr may take to drain. Nobody may be reading it. */
const stderrDrainMs = 200;

/** Exits once stderr is written, live timers or not. */
export function exit(): void {
  process.stderr.write("", () => process.exit());
  setTimeout(() => process.exit(), stderrDrainMs);
}

/** Leaves the code after `await server.run()` a moment, then exits even if timers are live. */
export function exitSoon(afterMs: number): void {
  setTimeout(exit, afterMs).unref();
}

/** Calls `stop` on a signal or an uncaught exception. A later signal exits at once. */
export function watchProcess(log: Log, stop: () => void): Disposable {
  let firstSignalAt: number | undefined;
  const onSignal = (): void => {
    // npm forwards a Ctrl-C that the terminal has already sent, so one press may arrive twice.
    if (Date.now() - (firstSignalAt ??= Date.now()) > 1000) process.exit(1);
    stop();
  };
  const listeners = {
    SIGINT: onSignal,
    SIGTERM: onSignal,
    // One tool's forgotten promise is no reason to drop every other caller.
    unhandledRejection(error: unknown): void {
      log.write("error", "unhandled rejection", { error: stackOf(error) });
    },
    uncaughtException(error: unknown): void {
      log.write("error", "uncaught exception", { error: stackOf(error) });
      process.exitCode = 1;
      stop();
    },
  };
  for (const [event, listener] of Object.entries(listeners)) process.on(event, listener);
  return {
    [Symbol.dispose]() {
      for (const [event, listener] of Object.entries(listeners)) process.off(event, listener);
    },
  };
}
