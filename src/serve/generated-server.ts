import type { IncomingMessage, ServerResponse } from "node:http";
import type { Source } from "../runtime/entry.ts";
import { stackOf } from "../runtime/errors.ts";
import type { ServerHandle, Status, ToolInfo } from "../runtime/handle.ts";
import { Registry } from "../runtime/registry.ts";
import type { Application } from "./application.ts";
import { statusTool } from "./built-ins.ts";
import { Core, type Host } from "./core.ts";
import { execute } from "./execute.ts";
import type { MountedHandlers } from "./http/mounted.ts";
import { inventory } from "./inventory.ts";
import { httpGraceMs, type Listener } from "./lifecycle/listener.ts";
import { runServer } from "./lifecycle/run.ts";
import type { CallerInit, CallResult, Server } from "./server.ts";
import { parseFlags, usage } from "./settings/flags.ts";
import type { Settings } from "./settings/table.ts";
import { startTasks, taskTools } from "./tasks/tools.ts";

/** The `Server` that `createServer` gives. Members that `Server` lacks are for mcpgen itself. */
export class GeneratedServer implements Server {
  readonly #host: Host;
  readonly #builtIns = new Map<(core: Core) => Source, Source>();
  #core: Core;
  #isServing = false;
  #listener: Listener | undefined;
  #mounted: Promise<MountedHandlers> | undefined;
  readonly #closed = Promise.withResolvers<void>();
  #closing: Promise<void> | undefined;

  constructor(application: Application, settings: Settings) {
    const registry = new Registry((list) => {
      if (this.#isServing) this.#core.announce({ list });
    });
    registry.add(application.source);
    const { secrets } = application;
    this.#host = { handle: this, registry, secrets, application, reloads: false };
    this.#core = new Core(this.#host, settings);
    this.#offerBuiltIns();
  }

  get application(): Application {
    return this.#host.application;
  }

  get settings(): Settings {
    return this.#core.settings;
  }

  /** The core, for a transport that is about to serve it. */
  serving(): Core {
    if (!this.#isServing) startTasks(this.#core);
    this.#isServing = true;
    return this.#core;
  }

  async run(
    argv = process.argv.slice(2) as readonly string[],
    { reloads = false } = {},
  ): Promise<void> {
    try {
      const { help, settings } = parseFlags(argv);
      if (help) return void process.stdout.write(usage());
      if (Object.keys(settings).length > 0) await this.reconfigure(settings);
      this.#host.reloads = reloads;
      await runServer(this.serving(), this.#closed.promise, (listener) => {
        this.#listener = listener;
        return () => this.close();
      });
    } finally {
      await this.close();
    }
  }

  readonly fetch = async (request: Request): Promise<Response> =>
    (await this.#handlers()).fetch(request);

  readonly nodeHandler: Server["nodeHandler"] = (request, response) => {
    void this.#handlers().then(({ node }) =>
      node(request as IncomingMessage, response as ServerResponse),
    );
  };

  execute(name: string, args?: unknown, caller?: CallerInit): Promise<CallResult> {
    return execute(this.#core, name, args, caller);
  }

  list(): ToolInfo[] {
    return inventory(this.#core);
  }

  status(): Status {
    return this.#core.status();
  }

  enable(pattern: string): string[] {
    return this.#host.registry.toggle(pattern, true);
  }

  disable(pattern: string): string[] {
    return this.#host.registry.toggle(pattern, false);
  }

  add(server: ServerHandle): void {
    const { source, secrets } = generated(server).application;
    this.#host.secrets.addAll(secrets);
    this.#host.registry.add(source);
    this.#offerBuiltIns();
  }

  remove(server: ServerHandle): void {
    this.#host.registry.remove(generated(server).application.source);
    this.#offerBuiltIns();
  }

  resourceUpdated(uri: string): void {
    this.#core.announce({ uri });
  }

  /** Serves the code of `next` from now on, and disposes the old once its calls have ended. */
  async replace(next: ServerHandle): Promise<void> {
    const old = this.application;
    this.remove(this);
    this.add(next);
    this.#host.application = generated(next).application;
    await this.#core.inFlight.settled((call) => call.entry.source === old.source);
    await old.disposables.disposeAsync();
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#shutDown().finally(this.#closed.resolve));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #shutDown(): Promise<void> {
    const core = this.#core;
    const listener = this.#listener;
    await core.drain(listener?.graceMs ?? httpGraceMs, listener?.stopAccepting());
    // A part, such as the pool of threads, may still use the services, and they may still log.
    for (const step of [
      () => core.close(),
      () => listener?.close(),
      () => this.application.disposables.disposeAsync(),
    ]) {
      try {
        await step();
      } catch (error) {
        core.log.write("error", "shutdown", { error: stackOf(error) });
      }
    }
    core.log.close();
  }

  /** Only before it serves. */
  async reconfigure(flags: Partial<Settings>): Promise<void> {
    const old = this.#core;
    this.#core = new Core(this.#host, { ...old.settings, ...flags });
    this.#isServing = false;
    this.#mounted = undefined;
    for (const source of this.#builtIns.values()) this.#host.registry.remove(source);
    this.#builtIns.clear();
    this.#offerBuiltIns();
    await old.close();
    old.log.close();
  }

  /** Keeps the built-in tools in step with the settings and with the user's tools. */
  #offerBuiltIns(): void {
    const core = this.#core;
    const { registry, policy, settings } = core;
    const hasTasks = registry
      .all("tool")
      .some((entry) => entry.operation.task === "optional" && policy.isModeOn(entry));
    for (const [make, isWanted] of [
      [statusTool, settings.statusTool],
      [taskTools, hasTasks],
    ] as const) {
      const source = isWanted
        ? this.#builtIns.getOrInsertComputed(make, () => make(core))
        : this.#builtIns.get(make);
      if (source) registry[isWanted ? "add" : "remove"](source);
    }
    if (this.#isServing) startTasks(core);
  }

  #handlers(): Promise<MountedHandlers> {
    return (this.#mounted ??= import("./http/mounted.ts").then(({ mountedHandlers }) =>
      mountedHandlers(this.serving()),
    ));
  }
}

/** Not `instanceof`: the server may come from another copy of mcpgen. */
export function generated(server: ServerHandle): GeneratedServer {
  if ("application" in server) return server as GeneratedServer;
  throw new TypeError("Expected what a generated createServer() resolves to. Is an await missing?");
}
