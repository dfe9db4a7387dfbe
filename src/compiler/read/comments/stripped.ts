// A package of the same workspace is read from its declaration files, unless it is a project
// reference. With `removeComments`, they lack its tags: a `@hidden` field would be sent.
import { dirname } from "node:path";
import { diagnose } from "../../diagnostics/catalog.ts";
import { relativePath } from "../../model/paths.ts";
import { ruleOf } from "../../model/tags.ts";
import { tagPattern } from "./parse.ts";
import { spanOf } from "./docs.ts";
import type { Project } from "../project/project.ts";
import type { Reading } from "../reading.ts";
import { ts } from "../typescript.ts";

const configNames = ["tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json"];

export function reportStripped({ program, project, report }: Reading): void {
  const sources = new Map<string, ReadonlyMap<string, string>>();
  for (const file of program.getSourceFiles()) {
    const { fileName, isDeclarationFile, text } = file;
    const isInstalled =
      fileName.includes("/node_modules/") || program.isSourceFileDefaultLibrary(file);
    if (!isDeclarationFile || isInstalled || text.includes("/**")) continue;
    for (const config of configsAbove(project, dirname(fileName))) {
      const source = sources
        .getOrInsertComputed(config, () => strippedBy(project, config))
        .get(fileName);
      const name = source && firstTagIn(project.disk.readFile(source) ?? "");
      if (!name) continue;
      const values = {
        name,
        source: relativePath(project.root, source),
        config: relativePath(project.root, config),
      };
      report(diagnose("stripped-tags", spanOf(file.statements[0] ?? file), values));
      break;
    }
  }
}

/** Those of the nearest folder that has any. */
function configsAbove(project: Project, folder: string): string[] {
  const found = configNames
    .map((name) => `${folder}/${name}`)
    .filter((path) => project.disk.fileExists(path));
  return found.length > 0 || dirname(folder) === folder
    ? found
    : configsAbove(project, dirname(folder));
}

/** The source of each file that a tsconfig writes without comments. */
function strippedBy({ tsconfig }: Project, path: string): Map<string, string> {
  const config = tsconfig.parseReferenced(path);
  if (!config?.options.removeComments) return new Map();
  const sources = config.fileNames.filter((file) => !/\.d\.[cm]?ts$/.test(file));
  return new Map(
    sources.flatMap((source) =>
      ts.getOutputFileNames(config, source, false).map((output) => [output, source] as const),
    ),
  );
}

/** A bare `@format` is Prettier's. */
function firstTagIn(text: string): string | undefined {
  return text
    .matchAll(/\/\*\*[^]*?\*\//g)
    .filter(([comment]) => !/^\W*@format\W*$/.test(comment))
    .flatMap(([comment]) => comment.matchAll(tagPattern))
    .map(([, name = ""]) => name)
    .find((name) => ruleOf(name) && !ruleOf(name)?.shared);
}
