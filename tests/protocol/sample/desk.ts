import { once } from "node:events";
import {
  image,
  resourceLink,
  text,
  type Caller,
  type Content,
  type Context,
  type Elicit,
} from "mcpgen";
import { inputRequired, ProtocolError, type InputRequiredResult } from "mcpgen/sdk";

export class Desk {
  readonly #events: string[] = [];

  /**
   * What the methods have done since the last call of this one.
   * @tool read
   */
  events(): string[] {
    return this.#events.splice(0);
  }

  /**
   * @tool write
   * @confirm `Shred {path}?`
   */
  shred(path: string, copies = 1): void {
    this.#events.push(`shred ${path} ${copies}`);
  }

  /**
   * @tool write
   * @confirm `Burn {path}?`
   * @rateLimit 2/h
   */
  burn(path: string): void {
    this.#events.push(`burn ${path}`);
  }

  /**
   * @tool write
   * @confirm Book a trip?
   * @param when - When?
   * @param seat - Which seat?
   */
  book(
    when: Elicit<{ day: Date }>,
    seat: Elicit<{ /** @integer @minimum 1 */ row: number }>,
  ): string {
    this.#events.push("book");
    return `${when?.day.getUTCFullYear()} ${seat?.row}`;
  }

  /** @tool read */
  roots(topic: string, { mcp }: Context): string | InputRequiredResult {
    const state = mcp.mcpReq.requestState<string>();
    if (state) return `${state}: ${JSON.stringify(mcp.mcpReq.inputResponses?.roots)}`;
    return inputRequired({
      inputRequests: { roots: inputRequired.listRoots() },
      requestState: topic,
    });
  }

  /**
   * @tool write
   * @confirm Publish?
   */
  publish(context: Context): string | InputRequiredResult {
    return this.roots("published", context);
  }

  /** @tool read */
  refuse(_context: Context): string {
    throw new ProtocolError(-31000, "Not today.", { retry: false });
  }

  /** @tool read */
  crash(_context: Context): string {
    throw new Error("the disk at db.internal is full");
  }

  /** @tool read */
  work({ progress, log }: Context): string {
    for (const done of [1, 1, 0, Number.NaN, 2]) progress(done, 2, `step ${done}`);
    log.debug("details");
    log.warning({ disk: "low" });
    setImmediate(() => progress(3));
    return "worked";
  }

  /** @tool read */
  flood({ progress }: Context): void {
    for (let done = 1; done <= 100_000; done++) progress(done, 100_000);
  }

  /** @tool read */
  async hang({ signal, progress }: Context): Promise<void> {
    progress(0);
    await once(signal, "abort");
    this.#events.push("aborted");
  }

  /** @tool read */
  chart(_context: Context): Content[] {
    return [text("Sales"), image(Uint8Array.of(1), "image/png"), resourceLink("lib://welcome")];
  }

  /** @tool read */
  locate(/** @header Region */ region: string): { region: string } {
    return { region };
  }

  /**
   * @tool read
   * @scope payroll
   */
  whoami(caller: Caller): string {
    return caller.id;
  }
}
