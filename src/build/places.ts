// Looks for what is not where it belongs: the user's files among ours, and ours elsewhere.
import { basename, dirname, relative } from "node:path";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import type { Diagnostic } from "../compiler/diagnostics/diagnostic.ts";
import { generatedMark, type Inputs, type ProjectConfig } from "../compiler/model/compilation.ts";
import { isInside } from "../compiler/model/paths.ts";
import { findRoot } from "./config.ts";
import { isInTheWay } from "./write.ts";

/** @param wanted - The paths that the build would write. */
export function checkPlaces(
  config: ProjectConfig,
  wanted: readonly string[],
  read: Inputs["files"],
): Diagnostic[] {
  const tell = (code: "output-in-the-way" | "abandoned-output", path: string): Diagnostic =>
    diagnose(code, undefined, { path: relative(config.root, path) || "." });
  return [
    ...wanted.filter(isInTheWay).map((path) => tell("output-in-the-way", path)),
    ...abandonedFolders(config, read).map((path) => tell("abandoned-output", path)),
  ];
}

/** After a change of `out`, the old folder would go on serving what the sources no longer say. */
function abandonedFolders(config: ProjectConfig, read: Inputs["files"]): string[] {
  if (config.isPartial) return [];
  return [...read]
    .filter(([path, text]) => text.startsWith(generatedMark) && basename(path) === "server.ts")
    .map(([path]) => dirname(path))
    .filter((folder) => !config.servers.some(({ out }) => isInside(out, folder)))
    .filter((folder) => findRoot(folder) === config.root);
}
