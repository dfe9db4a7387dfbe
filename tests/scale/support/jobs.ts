// A user's tools, which the tests build. Files stand in for clocks: a method notes in a journal that
// it began, and ends when the test opens its gate.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Caller, Context, Elicit } from "mcpgen";
import { inputRequired, ProtocolError, type InputRequiredResult } from "mcpgen/sdk";

const ask = inputRequired.elicit({
  message: "Which city?",
  requestedSchema: { type: "object", properties: { city: { type: "string" } } },
});

export class Jobs {
  readonly #folder: string;

  constructor(/** @env JOBS_FOLDER */ folder: string) {
    this.#folder = folder;
  }

  /** @tool read */
  ping(): number {
    return process.pid;
  }

  /** @tool read @rateLimit 5/min */
  scarce(): number {
    return process.pid;
  }

  /** @tool write @confirm `Erase {label}?` */
  erase(label: string): string {
    this.#note(label);
    return "erased";
  }

  /** @tool write */
  hide(context: Context, pattern: string): void {
    context.server.disable(pattern);
  }

  /** @tool read @task */
  scan(context: Context, label: string, gate = ""): Promise<{ label: string }> {
    return this.#work(context, label, gate);
  }

  /** @tool write @task */
  charge(context: Context, label: string, gate = ""): Promise<{ label: string }> {
    return this.#work(context, label, gate);
  }

  /** @tool write @task @idempotent */
  sync(context: Context, label: string, gate = ""): Promise<{ label: string }> {
    return this.#work(context, label, gate);
  }

  /** @tool read @task required @scope audit */
  audit(context: Context, label: string): Promise<{ label: string }> {
    return this.#work(context, label, "");
  }

  /** @tool write @task @timeout 50ms */
  hurry(context: Context, label: string): Promise<{ label: string }> {
    return this.#work(context, label, "never");
  }

  /** @tool read @task */
  crash(kind: "bug" | "protocol"): void {
    throw kind === "bug" ? new Error("the inner reason") : new ProtocolError(-32050, "No.");
  }

  /** @tool read @task */
  whoami(caller: Caller): string {
    return `${caller.id} ${JSON.stringify(caller.claims)}`;
  }

  /**
   * @tool write @task @confirm `Ship {label}?`
   * @param address - Where to?
   */
  ship(label: string, address: Elicit<{ city: string }>): string {
    this.#note(label);
    return `shipped to ${address?.city}`;
  }

  /** Asks two things at once, and then one of them again. @tool read @task */
  interview(context: Context): string | InputRequiredResult {
    const { inputResponses, requestState } = context.mcp.mcpReq;
    const answers = Object.entries(inputResponses ?? {}).map(
      ([key, answer]) => `${key}=${(answer as { content: { city: string } }).content.city}`,
    );
    const earlier = requestState<string>();
    if (answers.length === 0) return inputRequired({ inputRequests: { from: ask, to: ask } });
    if (earlier) return `${earlier} ${answers.join()}`;
    return inputRequired({ inputRequests: { to: ask }, requestState: answers.sort().join(" ") });
  }

  /** Waits for one gate, asks, and waits for another. @tool write @task */
  async merge(
    context: Context,
    label: string,
    first = "",
    second = "",
  ): Promise<{ label: string } | InputRequiredResult> {
    if (context.mcp.mcpReq.inputResponses) return this.#work(context, `answered-${label}`, second);
    await this.#work(context, label, first);
    return inputRequired({ inputRequests: { city: ask } });
  }

  /** Asks what JSON cannot hold. @tool read @task */
  garble(): string | InputRequiredResult {
    const city = { ...ask, size: 1n };
    return inputRequired({ inputRequests: { city } });
  }

  /** @tool read @task */
  async drip({ progress, signal }: Context): Promise<void> {
    for (let step = 1; ; step++) progress(await sleep(20, step, { signal }));
  }

  /** @tool read @task @worker */
  crunch(context: Context, label: string, gate: string): { label: string } {
    this.#note(label);
    context.progress(1, 2, "crunching");
    while (!existsSync(join(this.#folder, gate)));
    return { label };
  }

  async #work({ progress, log, signal }: Context, label: string, gate: string) {
    this.#note(label);
    signal.addEventListener("abort", () => this.#note(`aborted-${label}`));
    progress(1, 4, "started");
    log.error("working");
    while (!existsSync(join(this.#folder, gate))) await sleep(40, undefined, { signal });
    return { label, undeclared: "never sent" };
  }

  #note(label: string): void {
    appendFileSync(join(this.#folder, "journal"), `${label} ${process.pid}\n`);
  }
}
