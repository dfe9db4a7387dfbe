import type { Core } from "../core.ts";
import { atMost } from "../deadline.ts";
import type { Listener } from "../lifecycle/listener.ts";
import { errorResponse, tooLarge } from "../wire/json-rpc.ts";
import { StdioConnection } from "./connection.ts";
import { idAtEdges, LineReader } from "./lines.ts";
import { Output } from "./output.ts";

/** Clients send SIGTERM two seconds after they close stdin. */
const graceMs = 1500;

/** A reader that is slow gets this long to take the last answers. */
const drainMs = 3000;

export function serveStdio(core: Core, onEnd: () => void): Listener {
  const { maxMessageBytes } = core.settings;
  const output = new Output(onEnd);
  const connection = new StdioConnection(core, output.send);
  const reader = new LineReader(maxMessageBytes, {
    line: (text) => connection.receive(text),
    oversized: (head, tail) =>
      output.send(errorResponse(idAtEdges(head, tail), tooLarge(maxMessageBytes))),
  });
  const onData = (chunk: Buffer): void => {
    output.hold();
    reader.push(chunk);
    output.flush();
  };
  const unsubscribe = core.onChange((change) => connection.notify(change));
  process.stdin
    .on("data", onData)
    .on("error", onEnd)
    .on("end", () => {
      reader.end();
      onEnd();
    });

  return {
    address: "stdio",
    graceMs,
    stopAccepting() {
      process.stdin.off("data", onData).pause();
      unsubscribe();
      return connection.answered();
    },
    async close() {
      await connection.close();
      await atMost(drainMs, output.drained());
      process.stdin.destroy();
    },
  };
}
