// The builds that commands ask for. With nothing to do, none of them loads the compiler.
import type { CompiledServer, ProjectConfig } from "../compiler/model/compilation.ts";
import { Cache } from "./cache.ts";
import { chooseServer } from "./config.ts";
import type { ParseCache } from "./generate.ts";
import { codeFolder } from "./package.ts";
import { BuildError } from "./problems.ts";
import {
  type Build,
  type BuildRecord,
  type BuiltServer,
  type Outcome,
  readManifest,
} from "./result.ts";
import { isCurrent } from "./snapshot.ts";
import { applyChanges, isDrift } from "./write.ts";

/** Builds, and keeps what makes the next build quick: in the cache, and in memory. */
export class Builder {
  #parseCache: ParseCache | undefined;
  #last: BuildRecord | undefined;

  /** Errors are in the result, and leave the last good output as it is. */
  async build(config: ProjectConfig): Promise<Build> {
    const stored = storedRecord(config);
    return (await replay(stored)) ?? this.rebuild(config, stored);
  }

  /** Like `build`, but always runs the compiler. */
  async rebuild(config: ProjectConfig, last = this.#last ?? storedRecord(config)): Promise<Build> {
    const { generate, ParseCache } = await import("./generate.ts");
    this.#parseCache ??= new ParseCache();
    const generation = await generate(config, last, this.#parseCache);
    const { ok, servers, diagnostics, sources, changes } = generation;
    applyChanges(changes);
    const record = generation.record();
    if (ok) {
      this.#last = record;
      cacheOf(config).set(keyOf(config), record);
    }
    return { ok, servers, diagnostics, sources, changes, snapshot: record.snapshot };
  }
}

/** Builds and writes. Throws a `BuildError` if the sources have errors. */
export async function build(config: ProjectConfig): Promise<Build> {
  const result = await new Builder().build(config);
  if (!result.ok) throw new BuildError(result.diagnostics, result.sources);
  return result;
}

/** Builds the server of that name, or the only one. The others may be broken. */
export async function buildServer(config: ProjectConfig, name?: string): Promise<BuiltServer> {
  const chosen = chooseServer(config.servers, name);
  const alone: ProjectConfig = { ...config, servers: [chosen], isPartial: true };
  const { servers } =
    config.servers.length > 1
      ? ((await replay(storedRecord(config))) ?? (await build(alone)))
      : await build(config);
  return servers.find((server) => server.config.out === chosen.out) as BuiltServer;
}

export interface Preview extends Outcome {
  /** Beside `servers`, with their manifests. */
  readonly compiled: readonly Pick<CompiledServer, "config" | "manifest">[];
}

/** Builds in memory. It writes nothing, not even to the cache; `changes` is the drift. */
async function dryRun(config: ProjectConfig): Promise<Outcome | Preview> {
  const stored = storedRecord(config);
  const replayed = await replay(stored);
  if (replayed) return replayed;
  const generation = await (await import("./generate.ts")).generate(config, stored);
  return { ...generation, changes: generation.changes.filter(isDrift) };
}

/** A dry run, for `build --check`. */
export async function check(config: ProjectConfig): Promise<Outcome> {
  const outcome = await dryRun(config);
  // That is drift too, though no build may delete it: it may come from `build --out`.
  const isAbandoned = outcome.diagnostics.some(({ code }) => code === "abandoned-output");
  return isAbandoned ? { ...outcome, ok: false, servers: [] } : outcome;
}

/** A dry run, with the manifests. Where it had nothing to compile, those on disk are current. */
export async function preview(config: ProjectConfig): Promise<Preview> {
  const result = await dryRun(config);
  if ("compiled" in result) return result;
  const compiled = result.servers.map((it) => ({ config: it.config, manifest: readManifest(it) }));
  return { ...result, compiled };
}

function cacheOf({ root }: ProjectConfig): Cache<BuildRecord> {
  return new Cache(root, "builds");
}

function keyOf(config: ProjectConfig): string {
  return JSON.stringify([codeFolder, process.version, config]);
}

function storedRecord(config: ProjectConfig): BuildRecord | undefined {
  const record = cacheOf(config).get(keyOf(config));
  // Another version of mcpgen may have left a record of another shape.
  return record?.mcpgen && isCurrent(record.mcpgen) ? record : undefined;
}

/** The recorded build, if building again would give just that. */
async function replay(record: BuildRecord | undefined): Promise<Build | undefined> {
  if (!record || !isCurrent(record.snapshot)) return undefined;
  const { servers, notices, sources, snapshot, styles } = record;
  if (record.stylesReachOut) {
    const { resolveStyles } = await import("./format/style.ts");
    const now = await resolveStyles(Object.keys(styles)).catch(() => undefined);
    if (JSON.stringify(now) !== JSON.stringify(styles)) return undefined;
  }
  return {
    ok: true,
    servers,
    diagnostics: notices,
    sources: new Map(sources),
    changes: [],
    snapshot,
  };
}
