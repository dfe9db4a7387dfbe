import { messageOf, StartupError } from "../../runtime/errors.ts";
import { logLevels, type Log, type LogLevel } from "../../runtime/log.ts";
import type { Secrets } from "../../runtime/secrets.ts";
import { isStderrBlocked } from "../stdio/guard.ts";

const { closeSync, openSync, writeFileSync } = process.getBuiltinModule("node:fs");

/** Lines wait this long, so that a busy server does not pay for a system call on each. */
const batchMs = 25;

/** Writes JSON lines, or readable ones on a terminal. */
export class Logger implements Log {
  readonly enabled: Log["enabled"];
  readonly #secrets: Secrets;
  #file: number | undefined;
  #readable: boolean | undefined;
  #pending = "";
  #dropped = 0;
  #time = { at: 0, text: "" };

  constructor(level: LogLevel, file: string | undefined, secrets: Secrets) {
    const least = logLevels.indexOf(level);
    const switches = logLevels.map((each, rank) => [each, rank >= least]);
    this.enabled = Object.fromEntries(switches) as Log["enabled"];
    this.#secrets = secrets;
    try {
      this.#file = file === undefined ? undefined : openSync(file, "a", 0o600);
    } catch (error) {
      throw new StartupError(`Cannot open logFile: ${messageOf(error)}`);
    }
  }

  write(level: LogLevel, message: string, fields: Readonly<Record<string, unknown>> = {}): void {
    if (!this.enabled[level]) return;
    if (this.#pending === "") {
      setTimeout(this.#flush, batchMs).unref();
      process.once("exit", this.#flush);
    }
    this.#readable ??= this.#file === undefined && process.stderr.isTTY;
    const { error } = fields;
    if (typeof error === "string")
      fields = { ...fields, error: this.#secrets.redactException(error) };
    const line = this.#readable
      ? `${this.#now().slice(11, 19)} ${level.padEnd(5)} ${message}${readableFields(fields)}`
      : toJson({ time: this.#now(), level, message, ...fields });
    this.#pending += `${this.#secrets.redact(line)}\n`;
    if (level === "error" || this.#pending.length > 32_768) this.#flush();
  }

  close(): void {
    this.#flush();
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #now(): string {
    const at = Date.now();
    if (at !== this.#time.at) this.#time = { at, text: new Date(at).toISOString() };
    return this.#time.text;
  }

  readonly #flush = (): void => {
    const text = this.#pending;
    if (text === "") return;
    this.#pending = "";
    process.off("exit", this.#flush);
    try {
      if (this.#file !== undefined) return writeFileSync(this.#file, text);
    } catch {
      // A full disk must not fail calls: the lines go to stderr.
    }
    if (!isStderrBlocked()) return void process.stderr.write(text);
    if (this.#dropped === 0) process.stderr.once("drain", this.#reportDropped);
    this.#dropped += text.split("\n").length - 1;
  };

  readonly #reportDropped = (): void => {
    this.write("error", "log lines were dropped, as stderr was not read", { lines: this.#dropped });
    this.#dropped = 0;
  };
}

function readableFields(fields: Readonly<Record<string, unknown>>): string {
  const { error, ...rest } = fields;
  const pairs = Object.entries(rest)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}=${toJson(value).replace(/^"([^\s"]+)"$/, "$1")}`);
  // A stack keeps its line breaks, but a caller's text may not steer the terminal.
  const stack = typeof error === "string" ? error.replaceAll(/[^\P{Cc}\n]/gu, "?") : "";
  return pairs.join("") + stack.replaceAll(/^(?=.)/gm, "  ").replace(/^(?=.)/, "\n");
}

/** `execute()` may be given anything, and at `trace` its arguments are logged. */
function toJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    return JSON.stringify({ level: "warn", message: `Cannot log a value: ${messageOf(error)}` });
  }
}
