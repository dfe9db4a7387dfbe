// A user's CPU-bound tools, which the tests build. `here` and `there` differ only in `@worker`.
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";
import { image, ToolError, type Caller, type Content, type Context, type Elicit } from "mcpgen";

export class JammedError extends Error {}

export class Journal {
  readonly path: string;

  constructor(/** @env JOURNAL */ path: string) {
    this.path = path;
    this.note("made");
  }

  note(event: string): void {
    appendFileSync(this.path, `${event} ${threadId}\n`);
  }

  [Symbol.dispose](): void {
    this.note("disposed");
  }
}

export class Session {
  readonly user: string;
  readonly #journal: Journal;

  constructor(user: string, journal: Journal) {
    this.user = user;
    this.#journal = journal;
  }

  [Symbol.dispose](): void {
    this.#journal.note("signed-out");
  }
}

/** @provide */
export function signIn(caller: Caller, journal: Journal): Session {
  return new Session(caller.id, journal);
}

export interface Sample {
  act: "echo" | "jam" | "refuse" | "bug" | "text" | "leak" | "misfit";
  when: Date;
  where: URL;
  count: bigint;
  day: Temporal.PlainDate;
}

/** @throws {@link JammedError} */
export class Heavy {
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** @tool read */
  here(sample: Sample): Sample {
    return this.#act(sample);
  }

  /** @tool read @worker */
  there(sample: Sample): Sample {
    return this.#act(sample);
  }

  /** @tool read @worker */
  identify(session: Session): { user: string; thread: number } {
    console.log("noise from a thread");
    return { user: session.user, thread: threadId };
  }

  /** @tool read @worker @param pick - Which? */
  paint(context: Context, pick: Elicit<{ shade: number }>): Content {
    for (let step = 1; step <= 100_000; step++) context.progress(step, 100_000);
    return image(new Uint8Array([pick?.shade ?? 0]), "image/png");
  }

  /** @tool read @worker */
  spin(): void {
    this.#journal.note("spinning");
    for (;;);
  }

  /** @tool read @worker @timeout 100ms */
  spinBriefly(): void {
    for (;;);
  }

  /** @tool read @worker */
  async idle(signal: AbortSignal): Promise<void> {
    this.#journal.note("idling");
    await sleep(600_000, undefined, { signal });
  }

  /** @tool read @worker */
  async die(how: "exit" | "throw" | "afterwards"): Promise<void> {
    if (how === "exit") process.exit(3);
    process.on("exit", () => this.#journal.note("exited"));
    setTimeout(() => {
      throw new Error("stray");
    }, 20);
    if (how === "throw") await sleep(600_000);
  }

  /** @tool read @worker */
  dieAtGate(): void {
    this.#journal.note("doomed");
    while (!existsSync(`${this.#journal.path}.gate`));
    process.exit(3);
  }

  #act(sample: Sample): Sample {
    const { act, when, where, count, day } = sample;
    if (act === "jam") throw new JammedError("Jammed.");
    if (act === "refuse") throw new ToolError("Refused.", { code: "refused" });
    if (act === "bug") throw new RangeError("Out of range.");
    if (act === "text") throw "only text";
    if (act === "leak") throw new ToolError(`Cannot open ${this.#journal.path}`);
    const result = {
      act,
      when: new Date(act === "misfit" ? NaN : when.getTime() + 1000),
      where: new URL("next", where),
      count: count * 2n,
      day: day.add({ days: 1 }),
      undeclared: () => "never sent",
    };
    return result;
  }
}
