import { spawnSync } from "node:child_process";
import { baseEnv, serverScript } from "./options.ts";

type Env = Record<string, string>;

/** Runs a program to its end, and throws with its output if it fails. */
export function run(command: string, args: string[], cwd: string, env: Env = {}) {
  const start = performance.now();
  const { status, error, stdout, stderr, output } = spawnSync(command, args, {
    cwd,
    env: { ...baseEnv, ...env },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 300_000,
  });
  const ms = performance.now() - start;
  if (status !== 0) {
    const what = [command, ...args].join(" ");
    throw new Error(
      `${what} failed in ${cwd}:\n${error?.message ?? (stdout + stderr).slice(-3000)}`,
    );
  }
  return { ms, stdout, report: output[3] };
}

export function node(args: string[], cwd: string, env?: Env) {
  return run(process.execPath, args, cwd, env);
}

/** Runs a script, and gives its time and its peak resident memory. */
export function weigh(args: string[], cwd: string, env?: Env): { ms: number; bytes: number } {
  const { ms, report } = node(["--import", serverScript("peak"), ...args], cwd, env);
  return { ms, bytes: Number(report) };
}
