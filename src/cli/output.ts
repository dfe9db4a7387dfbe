// Results go to stdout. Progress, notes and errors go to stderr, so that they never mix with JSON.
import { isAbsolute, relative, sep } from "node:path";
import type { InspectColor } from "node:util";

// Importing these as ES modules would load much of Node that no command needs.
const { styleText } = process.getBuiltinModule("node:util");

type Stream = NodeJS.WriteStream;

export function hasColor(stream: Stream): boolean {
  return stream.isTTY && stream.hasColors();
}

/** Styles text for a stream, if that is a terminal. */
export function paint(style: InspectColor, text: string, stream: Stream = process.stdout): string {
  return hasColor(stream) ? styleText(style, text, { validateStream: false }) : text;
}

// Taken now: a command that loads the user's code then sends `process.stdout` to stderr.
const writeOut = process.stdout.write.bind(process.stdout);
const writeError = process.stderr.write.bind(process.stderr);

export function print(text = ""): void {
  writeOut(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function note(text = ""): void {
  writeError(`${text}\n`);
}

/** Resolves once all that was printed has left the process. */
export async function flush(): Promise<void> {
  await Promise.all([writeOut, writeError].map((write) => new Promise((done) => write("", done))));
}

/** Shows a label while the work runs, on a terminal only. */
export async function withProgress<T>(label: string, work: () => T | Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  writeError(paint("dim", `${label}…`, process.stderr));
  try {
    return await work();
  } finally {
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A path as short as it can be from the working folder, with forward slashes. */
export function shortPath(path: string): string {
  const short = relative(process.cwd(), path) || ".";
  return isAbsolute(short) ? short : short.replaceAll(sep, "/");
}

/** One word of a command for the user to paste into a shell. */
export function shellWord(word: string): string {
  if (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
