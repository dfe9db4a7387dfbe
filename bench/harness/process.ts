import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Usage } from "../servers/probe.ts";
import { run } from "./command.ts";
import { baseEnv, serverScript, workFolder } from "./options.ts";

/** A server to measure. It speaks stdio, or HTTP when `--http PORT` is added to its arguments. */
export interface Subject {
  /** Node's arguments. */
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Sent with each HTTP request. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** Nothing that the bench starts outlives this, so nothing can hang it for ever. */
const longestLife = 600_000;

export class NodeProcess implements AsyncDisposable {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves when the process ends, to an error that holds the last of its stderr. */
  readonly ended: Promise<Error>;

  /** @param probed - Loads the probe that `usage` asks. Leave it out when timing a start. */
  constructor({ args, cwd = workFolder, env }: Subject, probed = false) {
    const probe = probed ? ["--expose-gc", "--import", serverScript("probe")] : [];
    this.child = spawn(process.execPath, [...probe, ...args], {
      cwd,
      env: { ...baseEnv, ...env },
      stdio: probed ? ["pipe", "pipe", "pipe", "ipc"] : "pipe",
      timeout: longestLife,
    }) as ChildProcessWithoutNullStreams;

    let stderr = "";
    this.child.stderr.on("data", (chunk) => (stderr = (stderr + chunk).slice(-2000)));
    this.child.stdin.on("error", () => {}); // `ended` tells why.
    this.ended = once(this.child, "exit").then(
      ([status]) => new Error(`${args.join(" ")} ended with status ${status}:\n${stderr}`),
    );
  }

  /** @param collect - Collects garbage first, so that `heapBytes` is what is really held. */
  async usage(collect = false): Promise<Usage> {
    this.child.send(collect);
    const answer = await Promise.race([once(this.child, "message"), this.ended]);
    if (answer instanceof Error) throw answer;
    return answer[0] as Usage;
  }

  residentBytes(): number {
    return 1024 * Number(run("ps", ["-o", "rss=", "-p", `${this.child.pid}`], workFolder).stdout);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.child.stdin.end();
    this.child.kill();
    const force = setTimeout(() => this.child.kill("SIGKILL"), 2000);
    await this.ended;
    clearTimeout(force);
  }
}
