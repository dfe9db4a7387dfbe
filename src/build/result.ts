// What a build tells of itself. All of it is plain data, so that the cache can hold it.
import { join } from "node:path";
import type { Diagnostic } from "../compiler/diagnostics/diagnostic.ts";
import type { CompiledServer, ServerConfig } from "../compiler/model/compilation.ts";
import type { Manifest } from "../compiler/model/manifest.ts";
import { serverId } from "./config.ts";
import { fs } from "./disk.ts";
import type { FormatRecord } from "./format/format.ts";
import { BuildError, type Problems } from "./problems.ts";
import type { Snapshot } from "./snapshot.ts";
import { type Change, manifestName } from "./write.ts";

/** Its paths are absolute. */
export interface BuiltServer extends Pick<CompiledServer, "obstacles" | "compiledMain"> {
  readonly config: ServerConfig;
  /** What `--server` calls it. */
  readonly id: string;
  /** `server.ts`. */
  readonly module: string;
  /** `main.ts`, which is not there while `requiredServices` has entries. */
  readonly main?: string;
  readonly requiredServices: readonly string[];
  readonly counts: { readonly tool: number; readonly resource: number; readonly prompt: number };
}

export interface Outcome extends Problems {
  /** If false, there are no servers, nothing was written, and a diagnostic says why. */
  readonly ok: boolean;
  readonly servers: readonly BuiltServer[];
  /** What it changed in the generated folders, or would. */
  readonly changes: readonly Change[];
}

export interface Build extends Outcome {
  /** Another build gives the same result for as long as this is current. */
  readonly snapshot: Snapshot;
}

/** What the cache keeps of a good build. */
export interface BuildRecord extends FormatRecord {
  readonly servers: readonly BuiltServer[];
  readonly notices: readonly Diagnostic[];
  readonly sources: readonly (readonly [path: string, text: string])[];
  readonly snapshot: Snapshot;
  /** Of the code that made this record. */
  readonly mcpgen: Snapshot;
}

export function describeServer(server: CompiledServer): BuiltServer {
  const { config, files, manifest, obstacles, compiledMain } = server;
  const { tools, resources, prompts, services } = manifest;
  return {
    config,
    id: serverId(config),
    module: join(config.out, "server.ts"),
    ...(files.some(({ path }) => path === "main.ts") && { main: join(config.out, "main.ts") }),
    requiredServices: services.filter(({ required }) => required).map(({ key }) => key),
    counts: { tool: tools.length, resource: resources.length, prompt: prompts.length },
    obstacles,
    ...(compiledMain && { compiledMain }),
  };
}

/** A wrong configuration, told as a build that failed. Any other error is thrown on. */
export function asFailedBuild(error: unknown): Build {
  if (!(error instanceof BuildError)) throw error;
  const snapshot = { paths: {}, listings: {} };
  return { ok: false, servers: [], changes: [], snapshot, ...error.problems };
}

export function readManifest({ config }: BuiltServer): Manifest {
  return JSON.parse(fs.readFileSync(join(config.out, manifestName), "utf8")) as Manifest;
}
