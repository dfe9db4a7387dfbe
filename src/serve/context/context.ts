import type { ClientLog, Context } from "../../runtime/context.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import type { Core } from "../core.ts";

export function makeContext(core: Pick<Core, "secrets" | "handle">, call: Call): Context {
  const { peer } = call.request;
  const logAt =
    (level: keyof ClientLog) =>
    (data: unknown): void => {
      if (!call.stopped) peer?.log?.(level, core.secrets.redactJson(data));
    };
  return {
    get signal() {
      return call.signal;
    },
    caller: call.caller,
    progress(done, total, message) {
      if (!call.stopped) peer?.progress?.(done, total, message && core.secrets.redact(message));
    },
    log: {
      debug: logAt("debug"),
      info: logAt("info"),
      warning: logAt("warning"),
      error: logAt("error"),
    },
    server: core.handle,
    get mcp() {
      if (peer?.mcp) return peer.mcp;
      throw new Error("context.mcp exists only in a call from an MCP client.");
    },
  };
}
