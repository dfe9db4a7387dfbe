// Turns a folder, its mcpgen.config.json and the flags into what the compiler takes.
import { basename, join, relative, resolve } from "node:path";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import type { ProjectConfig, ServerConfig } from "../compiler/model/compilation.ts";
import { isInside } from "../compiler/model/paths.ts";
import type { ServerSettings, Settings } from "./config-file.ts";
import { fs, readText, statOf, upFrom, withoutBom } from "./disk.ts";
import { BuildError } from "./problems.ts";

const configName = "mcpgen.config.json";

/** Flags, which win over the file. Their paths are from the folder, and globs from the root. */
export interface Overrides extends Omit<Settings, "servers"> {
  /** Keeps only this one of the servers. */
  readonly server?: string | undefined;
}

/** The nearest folder with a config or a package.json, else this one. */
export function findRoot(folder: string): string {
  const start = fs.realpathSync(folder);
  const isRoot = (at: string): boolean =>
    [configName, "package.json"].some((name) => statOf(join(at, name)));
  return upFrom(start).find(isRoot) ?? start;
}

/** The paths that `loadConfig` looks at. */
export function configPaths(root: string): string[] {
  return [configName, "tsconfig.json", "src"].map((name) => join(root, name));
}

/** What `--server` calls a server. */
export function serverId({ name, out }: ServerConfig): string {
  return name ?? basename(out);
}

/** The server of that name, or the only one. */
export function chooseServer(servers: readonly ServerConfig[], name?: string): ServerConfig {
  const names = servers.map(serverId).join(", ");
  const [chosen, other] = servers.filter((each) => name === undefined || serverId(each) === name);
  if (chosen && !other) return chosen;
  throw new BuildError([
    name === undefined
      ? diagnose("server-not-chosen", undefined, { names })
      : diagnose("unknown-server", undefined, { name, names }),
  ]);
}

/** Throws a `BuildError` if the configuration is wrong. */
export async function loadConfig(folder: string, flags: Overrides = {}): Promise<ProjectConfig> {
  const root = findRoot(folder);
  const file = join(root, configName);
  const text = readText(file);
  const settings =
    text === undefined
      ? {}
      : (await import("./config-file.ts")).parseSettings(file, withoutBom(text));

  const listed = listServers(root, settings);
  refuseClashes(root, listed);
  const needsOne = (flags.server ?? flags.name ?? flags.out) !== undefined;
  const servers = (needsOne ? [chooseServer(listed, flags.server)] : listed).map((server) =>
    merge(server, flags, flags.out === undefined ? server.out : resolve(folder, flags.out)),
  );
  const project = findProject(
    root,
    flags.project ? resolve(folder, flags.project) : settings.project,
  );
  return { root, ...(project && { project }), servers, ...(needsOne && { isPartial: true }) };
}

/** With `servers`, the top level holds their defaults, and its `out` holds their folders. */
function listServers(root: string, settings: Settings): ServerConfig[] {
  const hasSrc = statOf(join(root, "src"))?.isDirectory();
  const out = resolve(root, settings.out ?? (hasSrc ? "src/generated" : "generated"));
  if (!settings.servers) return [merge({}, settings, out)];
  return settings.servers.map((server) => {
    const ownFolder = (server.name ?? "").replaceAll(/[^\p{L}\p{N}_-]+/gu, "-");
    return merge(settings, server, server.out ? resolve(root, server.out) : join(out, ownFolder));
  });
}

function merge(base: ServerSettings, over: ServerSettings, out: string): ServerConfig {
  const { name = base.name, instructions = base.instructions, include = base.include } = over;
  return {
    ...(name && { name }),
    ...(instructions && { instructions }),
    ...(include && { include }),
    out,
  };
}

function refuseClashes(root: string, servers: readonly ServerConfig[]): void {
  for (const one of servers) {
    for (const other of servers.filter((each) => each !== one)) {
      const what =
        (serverId(one) === serverId(other) && `the name ${serverId(one)}`) ||
        (isInside(one.out, other.out) && `files in ${relative(root, one.out) || "."}`);
      if (what) throw new BuildError([diagnose("config-server-clash", undefined, { what })]);
    }
  }
}

function findProject(root: string, named: string | undefined): string | undefined {
  const path = resolve(root, named ?? ".");
  const found = [path, join(path, "tsconfig.json")].find((each) => statOf(each)?.isFile());
  if (found || named === undefined) return found;
  throw new BuildError([diagnose("config-no-project", undefined, { path: relative(root, path) })]);
}
