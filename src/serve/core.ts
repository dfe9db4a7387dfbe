import type { Caller } from "../runtime/caller.ts";
import type { Entry, Kind, OperationsByKind, Source } from "../runtime/entry.ts";
import type { ServerHandle, Status } from "../runtime/handle.ts";
import type { Channel } from "../runtime/pipeline/call.ts";
import { InFlight } from "../runtime/pipeline/in-flight.ts";
import { Pipeline } from "../runtime/pipeline/pipeline.ts";
import { Policy } from "../runtime/pipeline/policy.ts";
import { RateLimits } from "../runtime/pipeline/rate-limits.ts";
import { Recorder } from "../runtime/pipeline/recorder.ts";
import type { Registry } from "../runtime/registry.ts";
import type { Secrets } from "../runtime/secrets.ts";
import type { Application } from "./application.ts";
import { makeContext } from "./context/context.ts";
import { atMost } from "./deadline.ts";
import { readKeys, type BearerKey } from "./settings/keys.ts";
import type { JwtAuth } from "./settings/options.ts";
import type { Settings } from "./settings/table.ts";
import { openStore } from "./store/open.ts";
import type { Store } from "./store/store.ts";
import { Logger } from "./telemetry/logger.ts";
import { trace } from "./telemetry/trace.ts";

/** A list has changed, or a resource has. */
export type Change = { readonly list: Kind } | { readonly uri: string };

/** What outlasts a change of settings. */
export interface Host {
  readonly handle: ServerHandle;
  readonly registry: Registry;
  readonly secrets: Secrets;
  application: Application;
  /** The operations may be replaced by any others, as under `mcpgen dev`. */
  reloads: boolean;
}

/** Something that is loaded on first need and ends with the server, such as a pool of threads. */
export interface Part extends Partial<AsyncDisposable> {
  /** Takes on no more work, and resolves once what it has is done. */
  drain?(): Promise<void>;
}

/** After an abort, methods get this long to notice before their services are disposed. */
const abortGraceMs = 200;

// Kept, as each `import()` would resolve its path again.
let asking: Promise<typeof import("./asking/asking.ts")> | undefined;
let pool: Promise<typeof import("./workers/pool.ts")> | undefined;

/** A server under one set of settings: what every transport works with. */
export class Core {
  readonly settings: Settings;
  readonly registry: Registry;
  readonly secrets: Secrets;
  readonly handle: ServerHandle;
  readonly keys: readonly BearerKey[];
  readonly log: Logger;
  readonly policy: Policy;
  readonly pipeline: Pipeline;
  readonly inFlight: InFlight;
  readonly info: { readonly name: string; readonly version: string };
  readonly infoText: string;
  /** The caller on stdio, on HTTP with no auth, and by default in `execute()`. */
  readonly localCaller: Caller;
  /** Each entry as its list shows it, serialized. */
  readonly descriptions = new WeakMap<Entry, string>();

  readonly #host: Host;
  readonly #recorder: Recorder;
  readonly #started = Date.now();
  readonly #parts = new Map<unknown, Part>();
  #store: Store | undefined;

  constructor(host: Host, settings: Settings) {
    this.#host = host;
    this.settings = settings;
    ({ registry: this.registry, secrets: this.secrets, handle: this.handle } = host);
    this.keys = readKeys(settings);
    for (const { env, key } of this.keys) this.secrets.add(env, key);
    if (settings.redisUrl) this.secrets.add("MCPGEN_REDIS_URL", settings.redisUrl);
    this.log = new Logger(settings.logLevel, settings.logFile, this.secrets);
    this.policy = new Policy(settings.modes, settings.tools);
    this.info = { name: settings.name, version: settings.version };
    this.infoText = JSON.stringify(this.info);
    this.localCaller = makeCaller({ id: "local", scopes: settings.scopes });
    this.#recorder = new Recorder(this.log, this.secrets);
    this.inFlight = new InFlight(settings.maxInFlight, this.#recorder);
    this.pipeline = new Pipeline({
      registry: this.registry,
      home: (): Source => host.application.source,
      policy: this.policy,
      rateLimits: new RateLimits(settings.rateLimit, (name, rate) =>
        this.store.limiter(name, rate),
      ),
      recorder: this.#recorder,
      inFlight: this.inFlight,
      limits: settings,
      makeContext: (call) => makeContext(this, call),
      asking: async () => this.part((await (asking ??= import("./asking/asking.ts"))).createAsking),
      offload: async (call) =>
        this.part((await (pool ??= import("./workers/pool.ts"))).createPool).run(call),
      trace,
    });
  }

  get store(): Store {
    return (this.#store ??= openStore(this));
  }

  get instructions(): string | undefined {
    return this.#host.application.instructions;
  }

  get reloads(): boolean {
    return this.#host.reloads;
  }

  /** The issuer of callers' tokens. With one, a client can come back with more scopes. */
  get jwt(): JwtAuth | undefined {
    const { auth } = this.settings;
    return typeof auth === "object" ? auth.jwt : undefined;
  }

  /** The one thing that `create` makes for this server. */
  part<Made extends object>(create: (core: Core) => Made): Made {
    return this.#parts.getOrInsertComputed(create, () => create(this)) as Made;
  }

  /** What this caller's lists show. */
  visible<K extends Kind>(kind: K, channel: Channel, caller: Caller): Entry<OperationsByKind[K]>[] {
    const { registry, policy } = this;
    const showsLocked = kind === "tool" && channel === "http" && this.jwt !== undefined;
    return registry
      .all(kind)
      .filter((entry) => registry.isEnabled(entry) && policy.isPublished(entry))
      .filter((entry) => (showsLocked ? policy.isModeOn(entry) : !policy.denial(entry, caller)));
  }

  status(caller = makeCaller({ id: "local", scopes: ["*"] })): Status {
    return {
      ...this.info,
      uptimeSeconds: Math.floor((Date.now() - this.#started) / 1000),
      modes: this.settings.modes,
      tools: this.visible("tool", "stdio", caller).map(({ name }) => name),
      calls: this.#recorder.calls,
      errors: this.#recorder.errors,
      inFlight: this.inFlight.count,
    };
  }

  announce(change: Change): void {
    this.store.publish("change", change);
  }

  /** Hears of changes on this replica and the others. Gives the function that stops that. */
  onChange(listener: (change: Change) => void): () => void {
    return this.store.subscribe("change", (change) => listener(change as Change));
  }

  /** Gives the work in hand some time, then stops what is left of it. */
  async drain(graceMs: number, accepted?: Promise<void>): Promise<void> {
    const parts = [...this.#parts.values()].map(async (part) => part.drain?.());
    const finish = async (): Promise<void> => {
      await Promise.allSettled([accepted, ...parts]);
      // A change that was given up may still be under way, and should not be cut off.
      await this.inFlight.settled((call) => !call.stopped || call.entry.mode !== "read");
    };
    await atMost(graceMs, finish());
    this.inFlight.close();
    await atMost(abortGraceMs, this.inFlight.settled());
  }

  async close(): Promise<void> {
    await using stack = new AsyncDisposableStack();
    stack.defer(() => this.#store?.[Symbol.asyncDispose]());
    for (const part of this.#parts.values()) stack.defer(() => part[Symbol.asyncDispose]?.());
  }
}

/** Frozen, because one caller object serves many calls. */
export function makeCaller({
  id,
  scopes = [],
  claims = {},
}: Pick<Caller, "id"> & Partial<Caller>): Caller {
  if (typeof id !== "string" || !Array.isArray(scopes)) {
    throw new TypeError("A caller is { id: string, scopes?: string[] }.");
  }
  return Object.freeze({
    id,
    scopes: Object.freeze([...scopes]),
    claims: Object.freeze({ ...claims }),
  });
}
