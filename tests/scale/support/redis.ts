import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { redisBinary } from "./redis-binary.ts";

/** A redis-server of our own, on a free loopback port. It saves only when told to. */
export class RedisServer implements AsyncDisposable {
  readonly url: string;
  readonly #port: number;
  readonly #folder = mkdtempSync(join(tmpdir(), "mcpgen-redis-"));
  #child: ChildProcess | undefined;

  static async start(): Promise<RedisServer> {
    const binary = redisBinary();
    const server = new RedisServer(binary, await freePort());
    await server.start();
    return server;
  }

  readonly #binary: string;

  private constructor(binary: string, port: number) {
    this.#binary = binary;
    this.#port = port;
    this.url = `redis://127.0.0.1:${port}`;
  }

  /** Starts it again, with what it last saved. */
  async start(): Promise<void> {
    const args = ["--bind", "127.0.0.1", "--port", `${this.#port}`, "--save", ""];
    const child = spawn(this.#binary, args, { cwd: this.#folder });
    this.#child = child;
    let output = "";
    await new Promise((resolve, reject) => {
      child.on("error", reject).on("exit", () => reject(new Error(`Redis ended:\n${output}`)));
      child.stdout.on("data", (chunk) => {
        if ((output += chunk).includes("Ready to accept connections")) resolve(undefined);
      });
    });
  }

  async command(name: string, ...args: string[]): Promise<unknown> {
    const client = new Redis(this.url);
    return client.call(name, ...args).finally(() => client.disconnect());
  }

  /** Collects every command from now on, until Redis ends. */
  async monitor(): Promise<string[]> {
    const commands: string[] = [];
    const client = new Redis(this.url, { monitor: true, retryStrategy: null });
    client.on("monitor", (_, words: string[]) => commands.push(words.join(" ")));
    await once(client, "monitoring");
    client.on("error", () => {});
    return commands;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  async kill(): Promise<void> {
    const child = this.#child;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** Below the range that the system hands out, so that nothing takes it while Redis is down. */
async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer().listen(20_000 + Math.floor(Math.random() * 10_000), "127.0.0.1");
    if (!(await once(server, "listening").catch(() => false))) continue;
    const { port } = server.address() as AddressInfo;
    await server[Symbol.asyncDispose]();
    return port;
  }
}
