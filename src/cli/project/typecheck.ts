import { join } from "node:path";
import { packageRoot } from "../../build/package.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import type { Manifest } from "../../compiler/model/manifest.ts";
import { installedPackage, temporaryFolder } from "./files.ts";
import { runProgram } from "./programs.ts";

/** The errors that `tsc` finds, one string each. It writes nothing in the project. */
export async function typeErrors(
  { root, project }: ProjectConfig,
  manifests: readonly Manifest[],
): Promise<string[]> {
  using scratch = temporaryFolder();
  const typescript = installedPackage(root, "typescript");
  const hasNodeTypes = installedPackage(root, "@types/node") !== undefined;
  const subject = project ? ["--project", project] : looseFiles(manifests, hasNodeTypes);
  const compiler = (project && typescript) ?? installedPackage(packageRoot, "typescript");
  const { ok, output } = await runProgram(root, [
    process.execPath,
    join(compiler as string, "bin/tsc"),
    ...subject,
    ..."--noEmit --pretty false --incremental --tsBuildInfoFile".split(" "),
    join(scratch.path, "tsbuildinfo"),
  ]);
  if (ok) return [];
  const errors = output.split(/\r?\n(?=\S)/);
  return project || hasNodeTypes ? errors : errors.filter((it) => !it.includes("@types/node"));
}

/** With no tsconfig, the files that declare operations are checked as Node would run them. */
function looseFiles(manifests: readonly Manifest[], hasNodeTypes: boolean): string[] {
  const operations = manifests.flatMap((it) => [...it.tools, ...it.resources, ...it.prompts]);
  const files = new Set(operations.map(({ source }) => source.slice(0, source.lastIndexOf("#"))));
  return [
    ...[...files].map((file) => `./${file}`),
    ..."--ignoreConfig --skipLibCheck --allowImportingTsExtensions".split(" "),
    ..."--target esnext --module preserve".split(" "),
    ...(hasNodeTypes ? ["--types", "node"] : []),
  ];
}
