import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { CliError } from "../error.ts";

export interface Outcome {
  readonly ok: boolean;
  readonly stdout: string;
  /** stdout and stderr together, in plain text. */
  readonly output: string;
}

/** Runs a program to its end, with no shell. One that cannot start is a failed outcome too. */
export async function runProgram(
  cwd: string,
  [program, ...args]: readonly [string, ...string[]],
  env: NodeJS.ProcessEnv = process.env,
): Promise<Outcome> {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let stdout = "";
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => (output += text));
  }
  try {
    const [status] = (await once(child, "close")) as [number | null];
    return { ok: status === 0, stdout, output: stripVTControlCharacters(output).trim() };
  } catch (error) {
    return { ok: false, stdout, output: `${program} did not start: ${(error as Error).message}` };
  }
}

export function git(cwd: string, ...args: string[]): Promise<Outcome> {
  return runProgram(cwd, ["git", ...args]);
}

export function npm(cwd: string, ...args: string[]): Promise<Outcome> {
  if (process.platform !== "win32") return runProgram(cwd, ["npm", ...args]);
  // There `npm` is a batch file, which only a shell can start.
  const script = join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js");
  return runProgram(cwd, [process.execPath, script, ...args]);
}

/** The stdout of a program that must succeed. */
export async function outputOf(outcome: Promise<Outcome>, failure: string): Promise<string> {
  const { ok, stdout, output } = await outcome;
  if (!ok) throw new CliError(`${failure}\n${lastLines(output)}`);
  return stdout;
}

export function lastLines(text: string, most = 40): string {
  return text.trim().split("\n").slice(-most).join("\n");
}
