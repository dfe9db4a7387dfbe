import type { Core } from "./core.ts";
import { makeCaller } from "./core.ts";
import type { CallerInit, CallResult } from "./server.ts";

export async function execute(
  core: Core,
  name: string,
  args: unknown,
  caller: CallerInit | undefined,
): Promise<CallResult> {
  const outcome = await core.pipeline.callTool(name, {
    channel: "execute",
    caller: caller ? makeCaller(caller) : core.localCaller,
    arguments: args,
  });
  if (outcome.status === "ok") return { ok: true, data: outcome.data, error: null };
  if (outcome.status === "error") return { ok: false, data: null, error: outcome.error };
  const message = `${name} asks the client for input, and execute() has no client.`;
  return { ok: false, data: null, error: { code: "confirmation_required", message } };
}
