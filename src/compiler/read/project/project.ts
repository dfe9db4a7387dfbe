import type { Report } from "../../diagnostics/diagnostic.ts";
import type { ProjectConfig } from "../../model/compilation.ts";
import { withSlashes } from "../../model/paths.ts";
import { type Disk, openDisk } from "./disk.ts";
import { Packages } from "./packages.ts";
import type { ParseCache } from "./parse-cache.ts";
import { findSources, type Sources } from "./sources.ts";
import { readTsconfig, type Tsconfig } from "./tsconfig.ts";

/** All that is known of a project before any of its code is parsed. */
export interface Project {
  readonly root: string;
  readonly disk: Disk;
  readonly packages: Packages;
  readonly cache: ParseCache;
  readonly tsconfig: Tsconfig;
  readonly sources: Sources;
}

export function openProject(config: ProjectConfig, cache: ParseCache, report: Report): Project {
  const disk = openDisk();
  const tsconfig = readTsconfig(config, disk, report);
  const sources = findSources(config, tsconfig, disk);
  const packages = new Packages(disk);
  return { root: withSlashes(config.root), disk, packages, cache, tsconfig, sources };
}
