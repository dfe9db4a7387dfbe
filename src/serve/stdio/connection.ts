import { isRecord } from "../../runtime/codecs/json.ts";
import { stackOf } from "../../runtime/errors.ts";
import type { Call } from "../../runtime/pipeline/call.ts";
import type { Outcome } from "../../runtime/pipeline/outcome.ts";
import type { Change, Core } from "../core.ts";
import type { StdioBridge } from "../sdk/stdio.ts";
import { answerStatically, callResponse, loadingFor, preparePlainCall } from "../wire/fast-path.ts";
import { errorResponse, parseError, type RequestId } from "../wire/json-rpc.ts";
import {
  cancelledId,
  claimsVersion,
  readPlain,
  type Era,
  type PlainMessage,
} from "../wire/plain.ts";

/** One client on stdio. The fast path answers what it can, and the SDK the rest. */
export class StdioConnection {
  readonly #core: Core;
  readonly #send: (line: string) => void;
  readonly #calls = new Map<RequestId, Call>();
  #era: Era | "unknown" | undefined;
  /** The request that fixed the era, until the SDK has been shown it. */
  #opening: unknown;
  #bridge: Promise<StdioBridge> | undefined;
  /** The last message that had to wait for `loadingFor`. */
  #held: Promise<void> | undefined;

  constructor(core: Core, send: (line: string) => void) {
    this.#core = core;
    this.#send = send;
  }

  receive(line: string): void {
    // Trimming takes a BOM and a carriage return too.
    const text = line.trim();
    if (text === "") return;
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      return this.#send(errorResponse(null, parseError));
    }
    const plain = readPlain(message);
    const loading = loadingFor(plain);
    if (loading) this.#held = loading.then(() => this.#dispatch(message, plain));
    else this.#dispatch(message, plain);
  }

  #dispatch(message: unknown, plain: PlainMessage | undefined): void {
    const wasOpen = this.#era !== undefined;
    this.#era ??= eraFixedBy(message, plain);
    const isOpening = !wasOpen && this.#era !== undefined;
    if (!plain || !this.#answer(plain, isOpening)) {
      this.#toSdk((bridge) => bridge.receive(message));
    } else if (isOpening) {
      this.#opening = message;
    }
  }

  notify(change: Change): void {
    // A modern client hears of changes only once it has subscribed, which loads the SDK.
    if (this.#era === "legacy" || this.#bridge) this.#toSdk((bridge) => bridge.notify(change));
  }

  /** Resolves once the SDK has answered all that it was given. */
  async answered(): Promise<void> {
    await this.#held;
    await (await this.#bridge)?.answered();
  }

  async close(): Promise<void> {
    await (await this.#bridge)?.close();
  }

  #answer(plain: PlainMessage, isOpening: boolean): boolean {
    const { id, method } = plain;
    if (id === undefined) return !isOpening && this.#takeNotification(plain);
    if (plain.era !== (this.#era ?? "modern")) return false;
    if (method === "initialize" && !isOpening) return false;
    const core = this.#core;
    const call = preparePlainCall(core, plain, "stdio", core.localCaller);
    if (!call) {
      const response = answerStatically(core, plain, "stdio", core.localCaller);
      if (response !== undefined) this.#send(response);
      return response !== undefined;
    }
    const outcome = core.pipeline.run(call);
    if (outcome instanceof Promise) void this.#answerLater(id, plain, call, outcome);
    else this.#send(callResponse(core, plain, call, outcome));
    return true;
  }

  async #answerLater(id: RequestId, plain: PlainMessage, call: Call, running: Promise<Outcome>) {
    this.#calls.set(id, call);
    const outcome = await running;
    this.#calls.delete(id);
    if (call.stopped?.code === "cancelled") return;
    this.#send(callResponse(this.#core, plain, call, outcome));
  }

  #takeNotification(plain: PlainMessage): boolean {
    if (plain.method === "notifications/initialized") return true;
    const id = cancelledId(plain);
    if (id === undefined) return false;
    const call = this.#calls.get(id);
    call?.cancel();
    return call !== undefined || this.#bridge === undefined;
  }

  /** Messages keep their order while the SDK loads, as they all wait on one promise. */
  #toSdk(use: (bridge: StdioBridge) => void): void {
    const opening = this.#opening;
    this.#opening = undefined;
    this.#bridge ??= import("../sdk/stdio.ts").then(({ bridgeStdio }) =>
      bridgeStdio(this.#core, (message) => this.#send(JSON.stringify(message))),
    );
    this.#bridge
      .then((bridge) => {
        if (opening !== undefined) bridge.replay(opening);
        use(bridge);
      })
      .catch((error: unknown) => this.#core.log.write("error", "SDK", { error: stackOf(error) }));
  }
}

/**
 * The first message fixes the era of the whole connection, unless it only probes. After an odd one
 * only the SDK knows which era that is, so it gets every message.
 */
function eraFixedBy(
  message: unknown,
  plain: PlainMessage | undefined,
): Era | "unknown" | undefined {
  if (!isRecord(message) || typeof message.method !== "string") return undefined;
  if (message.method === "server/discover" && claimsVersion(message.params)) return undefined;
  return plain?.id === undefined ? "unknown" : plain.era;
}
