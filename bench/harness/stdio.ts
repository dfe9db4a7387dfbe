import { EventEmitter } from "node:events";
import { createInterface } from "node:readline";
import type { NodeProcess } from "./process.ts";
import { cancellation, type Message, type Reply, type Transport } from "./protocol.ts";

export function stdioTransport({ child, ended }: NodeProcess): Transport {
  const waiting = new Map<number, PromiseWithResolvers<Reply | undefined>>();
  const cancelled = new Set<number>();
  const notifications = new EventEmitter();
  let fault: Error | undefined;

  const write = (message: Message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const fail = (error: Error) => {
    fault ??= error;
    for (const { reject } of waiting.values()) reject(error);
  };

  void ended.then(fail);
  createInterface(child.stdout).on("line", (line) => {
    const message = JSON.parse(line) as Reply | Message;
    if ("method" in message) {
      notifications.emit(message.method);
    } else if (!cancelled.delete(message.id)) {
      waiting.get(message.id)?.resolve(message);
      if (!waiting.delete(message.id)) fail(new Error(`Nothing waits for ${line.slice(0, 300)}`));
    }
  });

  return {
    notifications,
    async send(message, signal) {
      if (fault) throw fault;
      write(message);
      const { id } = message;
      if (id === undefined) return undefined;
      const reply = Promise.withResolvers<Reply | undefined>();
      waiting.set(id, reply);
      signal?.addEventListener("abort", () => {
        if (!waiting.delete(id)) return;
        cancelled.add(id);
        write(cancellation(id));
        reply.resolve(undefined);
      });
      return reply.promise;
    },
  };
}
