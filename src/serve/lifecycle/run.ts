import type { Core } from "../core.ts";
import { logStart } from "../inventory.ts";
import { guardStdout } from "../stdio/guard.ts";
import { serveStdio } from "../stdio/serve.ts";
import type { Listener } from "./listener.ts";
import { exitSoon, watchProcess } from "./process.ts";

/** Past the grace for calls, shutdown may take this long before the process exits regardless. */
const disposalMs = 5000;

/**
 * Serves until the server is closed: by its own code, a signal, or the end of stdin.
 * @param attach - Hands the listener to the server, and gives the function that closes both.
 */
export async function runServer(
  core: Core,
  closed: Promise<void>,
  attach: (listener: Listener) => () => Promise<void>,
): Promise<void> {
  const stop = (): void => {
    exitSoon(listener.graceMs + disposalMs);
    void close().then(() => exitSoon(250));
  };
  const listener = core.settings.http === undefined ? serveStdio(core, stop) : await listen(core);
  const close = attach(listener);
  using _ = watchProcess(core.log, stop);
  logStart(core, listener.address);
  await closed;
}

async function listen(core: Core): Promise<Listener> {
  guardStdout().release();
  return (await import("../http/listen.ts")).listen(core);
}
