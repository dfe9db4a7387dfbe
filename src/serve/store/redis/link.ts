import type { Redis } from "ioredis";
import { messageOf, ToolError } from "../../../runtime/errors.ts";
import type { Log } from "../../../runtime/log.ts";
import { BatchingRedis } from "./client.ts";

/** Part of every key. Raise it when what is stored changes, and old and new never meet. */
const format = 1;

/** Redis gets this many ticks to answer. Time for which our own thread was busy is one tick. */
const patience = { ticks: 7, tickMs: 100, idleAtStartMs: 500 };

const retryMs = 500;

/** A refusal is logged this often at most. */
const quietMs = 10_000;

const options = {
  enableOfflineQueue: false,
  // Whoever sent a command has long been told that it failed.
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  retryStrategy: (tries: number) => Math.min(tries * 50, retryMs),
  // After a failover, the old primary is still there, and refuses writes.
  reconnectOnError: ({ message }: Error) => message.includes("READONLY"),
  socketTimeout: 10_000,
  disconnectTimeout: 100,
  autoResubscribe: false,
};

export interface Address {
  readonly url: string;
  /** The server's name. Servers with different names share nothing. */
  readonly name: string;
  readonly log: Log;
}

/** The connections to Redis. It never waits for one that is down, and reconnects by itself. */
export class Link {
  readonly prefix: string;
  readonly log: Log;
  readonly client: Redis;

  readonly #url: string;
  readonly #subscriber: Redis;
  /** One for all topics, so that a subscription is live from the moment that it is made. */
  readonly #channel: string;
  #runId = "";
  #quietUntil = 0;
  readonly #idleAtStart = performance.nodeTiming.idleTime;
  readonly #firstTry = Promise.withResolvers<void>();
  #state: "starting" | "up" | "down" | "closed" = "starting";
  /** The connections that are open and prepared. */
  readonly #ready = new Set<Redis>();

  constructor({ url, name, log }: Address, onMessage: (text: string) => void) {
    this.prefix = `mcpgen:${format}:${encodeURIComponent(name)}`;
    this.log = log;
    this.client = new BatchingRedis(url, options);
    this.#url = url;
    this.#subscriber = this.client.duplicate();
    // Channels, unlike keys, are shared by all of a Redis's databases.
    this.#channel = `${this.prefix}:notices:${this.client.options.db ?? 0}`;
    this.#subscriber.on("message", (_, text: string) => onMessage(text));

    this.#watch(this.client, async () => {
      this.#runId = /run_id:(\w+)/.exec(await this.client.info("server"))?.[1] ?? "";
    });
    this.#watch(this.#subscriber, () => this.#subscriber.subscribe(this.#channel));
  }

  /** A connection for a library's own use, which waits while Redis is down. */
  openPatient(): Redis {
    const connection = new BatchingRedis(this.#url, {
      ...options,
      enableOfflineQueue: true,
      autoResendUnfulfilledCommands: true,
      maxRetriesPerRequest: null,
    });
    // The outage is reported once, below.
    return connection.on("error", () => {});
  }

  /** Runs commands, or rejects with `unavailable` within a second. */
  run<Result>(commands: () => Promise<Result>): Promise<Result> {
    if (this.#state === "down" || this.#state === "closed") return Promise.reject(unavailable());
    return new Promise((resolve, reject) => {
      let ticks = 0;
      const timer = setInterval(() => {
        if (++ticks < patience.ticks || this.#isSlowToConnect) return;
        clearInterval(timer);
        this.#setDown("It does not answer.");
        // Commands are refused at once from now on, until this is answered.
        this.client.ping().then(this.#setUpIfReady, this.#setUpIfReady);
        reject(unavailable());
      }, patience.tickMs);
      const sent =
        this.#state === "up"
          ? commands()
          : this.#firstTry.promise.then(() => {
              if (this.#state !== "up") throw unavailable();
              ticks = 0;
              return commands();
            });
      sent.then(
        (result) => {
          clearInterval(timer);
          resolve(result);
        },
        (error: unknown) => {
          clearInterval(timer);
          if (this.#state === "up") this.#logRefusal(error);
          reject(unavailable());
        },
      );
    });
  }

  /** The id that Redis gives itself at each start. */
  async runId(): Promise<string> {
    return this.#state === "up" ? this.#runId : this.run(async () => this.#runId);
  }

  publish(text: string): Promise<unknown> {
    return this.run(() => this.client.publish(this.#channel, text));
  }

  /** A Lua script as a function. It takes its keys, then its other arguments. */
  script<Result>(name: string, lua: string) {
    this.client.defineCommand(name, { lua });
    const command = Reflect.get(this.client, name) as (...all: unknown[]) => Promise<Result>;
    return (keys: readonly string[], ...args: (string | number)[]): Promise<Result> =>
      this.run(() => command.call(this.client, keys.length, ...keys, ...args));
  }

  async close(): Promise<void> {
    // What was sent last, such as a notice, is through once this is answered.
    if (this.#state === "up") await this.run(() => this.client.ping()).catch(() => {});
    this.#state = "closed";
    this.#firstTry.resolve();
    this.client.disconnect();
    this.#subscriber.disconnect();
  }

  /** Connecting takes many turns of the event loop, and a start keeps it busy: that is no outage. */
  get #isSlowToConnect(): boolean {
    if (this.#state !== "starting") return false;
    return performance.nodeTiming.idleTime - this.#idleAtStart < patience.idleAtStartMs;
  }

  #watch(client: Redis, prepare: () => Promise<unknown>): void {
    let reason: string | undefined;
    const onPrepared = (): void => {
      reason = undefined;
      this.#ready.add(client);
      this.#setUpIfReady();
    };
    const onRefused = (error: unknown): void => {
      this.#setDown(messageOf(error));
      setTimeout(() => client.status === "ready" && client.disconnect(true), retryMs).unref();
    };
    client
      .on("error", (error) => (reason = error.message))
      .on("ready", () => void prepare().then(onPrepared, onRefused))
      .on("close", () => {
        this.#ready.delete(client);
        this.#setDown(reason ?? "The connection was closed.");
      });
  }

  readonly #setUpIfReady = (): void => {
    if (this.#ready.size < 2 || this.#state === "closed") return;
    if (this.#state === "down") this.log.write("info", "Redis is back");
    this.#state = "up";
    this.#firstTry.resolve();
  };

  /** Redis itself may refuse, and one that is out of memory refuses every call. */
  #logRefusal(error: unknown): void {
    if (performance.now() < this.#quietUntil) return;
    this.#quietUntil = performance.now() + quietMs;
    this.log.write("warn", "Redis refused a command", { error: messageOf(error) });
  }

  #setDown(reason: string): void {
    if (this.#state === "down" || this.#state === "closed") return;
    this.log.write("warn", "Redis is unreachable", { reason });
    this.#state = "down";
    this.#firstTry.resolve();
  }
}

function unavailable(): ToolError {
  return new ToolError("The server cannot use its Redis just now. Try again shortly.", {
    code: "unavailable",
  });
}
