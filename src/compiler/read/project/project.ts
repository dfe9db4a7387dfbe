import { resolve } from "node:path";
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Report } from "../../diagnostics/diagnostic.ts";
import type { ProjectConfig } from "../../model/compilation.ts";
import { withSlashes } from "../../model/paths.ts";
import { type Disk, openDisk } from "./disk.ts";
import { Packages } from "./packages.ts";
import type { ParseCache } from "./parse-cache.ts";
import { findSources, type Sources } from "./sources.ts";
import { readTsconfig, type Tsconfig } from "./tsconfig.ts";
import { Workspaces } from "./workspaces.ts";

/** All that is known of a project before any of its code is parsed. */
export interface Project {
  readonly root: string;
  readonly disk: Disk;
  readonly packages: Packages;
  readonly workspaces: Workspaces;
  readonly cache: ParseCache;
  readonly tsconfig: Tsconfig;
  readonly sources: Sources;
}

export function openProject(config: ProjectConfig, cache: ParseCache, report: Report): Project {
  const root = withSlashes(config.root);
  const disk = openDisk();
  const tsconfig = readTsconfig(config, disk, report);
  reportLostIncludes(config, disk, report);
  const sources = findSources(config, tsconfig, disk);
  const packages = new Packages(disk);
  const workspaces = new Workspaces(root, disk, tsconfig);
  return { root, disk, packages, workspaces, cache, tsconfig, sources };
}

/** A misspelt `!src/internal` would serve what it was meant to leave out. */
function reportLostIncludes({ root, servers }: ProjectConfig, disk: Disk, report: Report): void {
  for (const entry of new Set(servers.flatMap(({ include }) => include ?? []))) {
    const beforeWildcards = withSlashes(entry).replaceAll(/^!|[^/]*[*?{].*/g, "");
    const path = withSlashes(resolve(root, beforeWildcards));
    if (disk.fileExists(path) || disk.directoryExists(path)) continue;
    report(diagnose("include-not-found", undefined, { entry, path: beforeWildcards }));
  }
}
