// On stdio, the SDK's dispatch costs several times what a resource read or a prompt does. So a plain
// one that cannot talk back goes around it. A test holds both ways to the same answers.
import type { ProtocolError } from "@modelcontextprotocol/server";
import type { Call } from "../../runtime/call.ts";
import type { Outcome } from "../../runtime/outcome.ts";
import { errorIn } from "../wire/json-rpc.ts";
import { hasOnly, serverInfoKey, type PlainMessage } from "../wire/plain.ts";
import type { Client } from "./client.ts";
import { talksBack } from "../../runtime/entry.ts";
import { finish, type Plan } from "./handlers/plan.ts";
import { planPrompt } from "./handlers/prompts.ts";
import { planRead } from "./handlers/resources.ts";
import { isPlainPrompt, isPlainRead } from "./params.ts";

export class Shortcut {
  readonly #send: (message: object) => void;
  readonly #calls = new Map<unknown, { readonly call: Call; readonly answered: Promise<void> }>();

  constructor(send: (message: object) => void) {
    this.#send = send;
  }

  /** False where the message is left to the SDK. */
  take(client: Client, plain: PlainMessage): boolean {
    const { id, meta } = plain;
    const plan = id === undefined ? undefined : planFor(client, plain);
    if (!plan || talksBack(plan.entry)) return false;
    const { core, channel, caller } = client;
    const request = { channel, caller, arguments: plan.args, id, meta };
    const call = core.pipeline.prepare(plan.entry, request);
    const answered = core.pipeline.run(call).then((outcome) => {
      this.#calls.delete(id);
      if (call.stopped?.code === "cancelled") return;
      this.#send({ jsonrpc: "2.0", id, ...answerOf(client, plain, plan, outcome) });
    });
    this.#calls.set(id, { call, answered });
    return true;
  }

  cancel(id: unknown): void {
    this.#calls.get(id)?.call.cancel();
  }

  async answered(): Promise<void> {
    await Promise.all(this.#calls.values().map(({ answered }) => answered));
  }
}

function planFor(client: Client, plain: PlainMessage): Plan | undefined {
  const { method, params } = plain;
  const isRead = method === "resources/read" && hasOnly(plain, ["uri"]) && isPlainRead(params);
  const isPrompt =
    method === "prompts/get" && hasOnly(plain, ["name", "arguments"]) && isPlainPrompt(params);
  if (!isRead && !isPrompt) return undefined;
  try {
    return (isRead ? planRead : planPrompt)(client, params as never);
  } catch {
    // It names nothing, and the server may not even have the method.
    return undefined;
  }
}

function answerOf({ core }: Client, { era }: PlainMessage, plan: Plan, outcome: Outcome): object {
  try {
    const result = finish(plan, outcome);
    if (era === "legacy") return { result };
    const caching = plan.entry.kind === "resource" && { ttlMs: 0, cacheScope: "private" };
    const _meta = { [serverInfoKey]: core.info };
    return { result: { ...result, ...caching, resultType: "complete", _meta } };
  } catch (thrown) {
    const { code, message, data } = thrown as ProtocolError;
    return { error: errorIn(era, { code, message, data }) };
  }
}
