import { dirname, resolve } from "node:path";
import {
  createFilesMatcher,
  createPathsMatcher,
  findTsconfig,
  parseTsconfig,
  type TsConfigResult,
} from "get-tsconfig";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { isInside } from "../../compiler/model/paths.ts";
import { statOf } from "../disk.ts";

export type Project = Pick<ProjectConfig, "root" | "project">;

export interface Tsconfig {
  readonly options: Readonly<Record<string, unknown>>;
  /** Where `paths` and `baseUrl` send a specifier. */
  readonly aliases: (specifier: string) => string[];
}

const none: Tsconfig = { options: {}, aliases: () => [] };

function read(path: string): TsConfigResult {
  return { path, config: parseTsconfig(path) };
}

/** A tsconfig and those that it refers to. */
function readFamily(path: string): (Tsconfig & { owns(file: string): unknown })[] {
  const top = read(path);
  const referred = (top.config.references ?? []).flatMap((reference) => {
    const at = resolve(dirname(path), reference.path);
    return [at, resolve(at, "tsconfig.json")].find((each) => statOf(each)?.isFile()) ?? [];
  });
  return [top, ...referred.map(read)].map((tsconfig) => ({
    options: tsconfig.config.compilerOptions ?? {},
    aliases: createPathsMatcher(tsconfig) ?? none.aliases,
    owns: (file) => referred.length === 0 || createFilesMatcher(tsconfig, true)(file),
  }));
}

/** Gives the tsconfig that governs a file: the project's, or that of the workspace it is from. */
export function tsconfigFinder({ root, project }: Project): (file: string) => Tsconfig {
  const families = new Map<string, ReturnType<typeof readFamily>>();
  const byFile = new Map<string, Tsconfig>();
  return (file) =>
    byFile.getOrInsertComputed(file, () => {
      const path = isInside(root, file) ? project : findTsconfig(dirname(file));
      const family = path ? families.getOrInsertComputed(path, readFamily) : [];
      return family.find((each) => each.owns(file)) ?? family[0] ?? none;
    });
}
