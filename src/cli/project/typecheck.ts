import { dirname, join } from "node:path";
import { Cache } from "../../build/cache.ts";
import { fs, readText } from "../../build/disk.ts";
import { packageRoot } from "../../build/package.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import type { Manifest } from "../../compiler/model/manifest.ts";
import { temporaryFolder } from "./files.ts";
import { installedPackage } from "./packages.ts";
import { runProgram } from "./programs.ts";

/**
 * The errors that `tsc` finds, one string each. It starts from the cached record of an earlier
 * check, and with `remember` renews that. It writes nothing else in the project.
 */
export async function typeErrors(
  { root, project }: ProjectConfig,
  manifests: readonly Manifest[],
  { remember = false } = {},
): Promise<string[]> {
  const typescript = installedPackage(root, "typescript");
  const hasNodeTypes = installedPackage(root, "@types/node") !== undefined;
  const subject = project ? ["--project", project] : looseFiles(manifests, hasNodeTypes);
  const compiler = (project && typescript) ?? installedPackage(packageRoot, "typescript");
  const tsc = [join(compiler as string, "bin/tsc"), ...subject, "--noEmit", "--pretty", "false"];

  // tsc works on a copy. The paths in it are relative, and hold from any folder beside this one.
  using scratch = temporaryFolder();
  const record = join(scratch.path, "tsbuildinfo");
  const cache = new Cache<string>(root, "types");
  const key = JSON.stringify([dirname(scratch.path), root, project, compiler]);
  fs.writeFileSync(record, cache.get(key) ?? "");
  const incremental = ["--incremental", "--tsBuildInfoFile", record];
  const { ok, output } = await runProgram(root, [process.execPath, ...tsc, ...incremental]);
  if (remember) cache.set(key, readText(record) ?? "");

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
