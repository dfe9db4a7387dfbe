// One project that the tests of the pipeline and the transports share.
import { join } from "node:path";
import { buildProject } from "../support/project.ts";

const source = `
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError, image, text, type Caller, type Content, type Context } from "mcpgen";

console.log("noise while importing");

export class NotFoundError extends Error {}
export class LongGoneError extends NotFoundError {}

interface User { id: number; name: string; nickname?: string }

export class Sample {
  readonly #secret: string;
  readonly #ran: string[] = [];
  readonly #gate = Promise.withResolvers<void>();

  constructor(/** @env SAMPLE_SECRET */ secret = "") {
    this.#secret = secret;
    setInterval(() => {}, 1000)[process.env.SAMPLE_TIMER ? "ref" : "unref"]();
  }

  [Symbol.dispose]() {
    if (process.env.SAMPLE_TIMER) console.error("disposed");
  }

  /**
   * Add two numbers.
   * @tool read
   * @title Addition
   * @idempotent
   */
  add(a: number, b = 1): number { return a + b; }

  /** @tool read */
  async echo(text: string, times = 1): Promise<string> { return text.repeat(times); }

  /** @tool read */
  user(): User {
    const row = { id: 1, name: "Ada", passwordHash: "hash" };
    return row;
  }

  /** @tool read */
  nothing(): void {}

  /** @tool read */
  picture(): Content[] { return [text("A dot."), image(new Uint8Array([1, 2, 3]), "image/png")]; }

  /** @tool read */
  notANumber(): { total: number } { return { total: NaN }; }

  /** @tool read */
  takeAnything(value: unknown): boolean { return value !== undefined; }

  /** @tool read */
  whoami(caller: Caller): { id: string; scopes: readonly string[] } { return caller; }

  /** @tool read */
  noisy(kilobytes = 1): string {
    for (let i = 0; i < kilobytes; i++) console.log("x".repeat(1023));
    process.stdout.write("{not json");
    void Promise.reject(new Error("forgotten"));
    return "quiet";
  }

  /**
   * @tool read
   * @throws {@link NotFoundError}
   * @throws {@link LongGoneError}
   */
  fail(how: "crash" | "tool" | "listed" | "subclass" | "string"): string {
    if (how === "tool") throw new ToolError("No luck with " + this.#secret, { code: "no_luck" });
    if (how === "listed") throw new NotFoundError("No such thing.");
    if (how === "subclass") throw new LongGoneError("It was deleted.");
    if (how === "string") throw "plain text";
    throw new Error("Cannot reach " + this.#secret, { cause: new Error("the root cause") });
  }

  /** @tool read @rateLimit 2/min */
  scarce(): void {}

  /** @tool write @timeout 30ms */
  async overdue(): Promise<void> { await this.#gate.promise; }

  /** @tool read */
  async held(): Promise<string> {
    this.#ran.push("held");
    await this.#gate.promise;
    return "released";
  }

  /** @tool read */
  release(): void { this.#gate.resolve(); }

  /** @tool read */
  async pause(ms: number, signal: AbortSignal): Promise<string> {
    this.#ran.push("pause");
    signal.addEventListener("abort", () => this.#ran.push("aborted"));
    return sleep(ms, "rested", { signal });
  }

  /** @tool read */
  ran(): string[] { return this.#ran.splice(0); }

  ${guardedTools()}
}
`;

/** A tool for each mode, with and without a scope, on the fast path and (with Context) off it. */
export const guarded = guardedRows();

function guardedRows() {
  return ["read", "write", "execute"].flatMap((mode) =>
    [false, true].flatMap((scoped) =>
      ["fast", "sdk"].map((path) => ({
        name: `g_${mode}_${scoped ? "scoped" : "open"}_${path}`,
        mode,
        scoped,
        path,
      })),
    ),
  );
}

function guardedTools() {
  return guardedRows()
    .map(
      ({ name, mode, scoped, path }) => `
  /** @tool ${mode} ${scoped ? "@scope admin" : ""} */
  ${name}(${path === "sdk" ? "_context: Context" : ""}): void { this.#ran.push("${name}"); }`,
    )
    .join("\n");
}

export const secret = "s3cret/value+of-the-env";

export async function buildSample() {
  const project = await buildProject({ "src/sample.ts": source });
  const create = async (options) => {
    const { createServer } = await import(join(project.out, "server.ts"));
    return createServer({ logLevel: "silent", ...options });
  };
  return { ...project, create };
}

export function request(method, params, id = 1) {
  return { jsonrpc: "2.0", id, method, params };
}

export function callOf(name, args, id) {
  return request("tools/call", { name, arguments: args }, id);
}

/** A POST as `curl` would send it: no handshake, and no `Accept` of its own. */
export function post(body, headers = {}) {
  return {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
  };
}
