// Checks that run the compiler, `tsc` and the project's tests.
import { basename, join, relative } from "node:path";
import type { Preview } from "../../build/build.ts";
import { statOf } from "../../build/disk.ts";
import type { Problems } from "../../build/problems.ts";
import { manifestName } from "../../build/write.ts";
import { positionOf } from "../../compiler/diagnostics/render.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { isInside } from "../../compiler/model/paths.ts";
import { readPackage } from "../project/files.ts";
import { lastLines, npm } from "../project/programs.ts";
import { typeErrors } from "../project/typecheck.ts";
import { failure, type Finding, warning } from "./report.ts";

export interface Compiled {
  readonly config: ProjectConfig;
  readonly preview: Preview;
}

const buildRemedy = "Run `mcpgen build`, and commit what it writes.";

export function checkBuild(root: string, { diagnostics, sources }: Problems): Finding[] {
  return diagnostics.map(({ severity, message, remedy, span }) => {
    const source = span && sources.get(span.file);
    const line = source && positionOf(source, span.start).line;
    const place = span ? `${relative(root, span.file)}${line ? `:${line}` : ""}: ` : "";
    return (severity === "error" ? failure : warning)(place + message, remedy);
  });
}

export function checkGenerated({ config, preview }: Compiled): Finding[] {
  const unbuilt = unbuiltFolders(config);
  const stale = preview.changes.filter(({ path }) => !unbuilt.some((out) => isInside(out, path)));
  const short = (path: string): string => relative(config.root, path);
  return [
    ...unbuilt.map((out) => warning(`${short(out)} is not built yet.`, buildRemedy)),
    ...stale.map(({ path, kind }) => failure(`${short(path)} is ${kind}.`, buildRemedy)),
  ];
}

export async function checkTypes({ config, preview }: Compiled): Promise<Finding[]> {
  const errors = await typeErrors(
    config,
    preview.compiled.map(({ manifest }) => manifest),
  );
  const fileOf = (error: string): string => error.replace(/\(\d+,\d+\): error.*/s, "");
  // Every error in a file that imports unbuilt output may follow from that.
  const waiting = new Set(errors.filter((error) => missesOutput(config, error)).map(fileOf));
  return [
    ...[...waiting].map((file) =>
      warning(`${file} cannot be checked before a build.`, buildRemedy),
    ),
    ...errors
      .filter((error) => !waiting.has(fileOf(error)))
      .map((error) => failure(error, "Fix the type error.")),
  ];
}

export async function checkTests({ config, preview }: Compiled): Promise<Finding[]> {
  const script = readPackage(config.root).scripts?.["test"] ?? "";
  const none = warning(
    "The project has no tests.",
    "Add a test, and a `test` script that runs it.",
  );
  if (script === "" || script.includes("no test specified")) return [none];
  if (script.includes("mcpgen build") && preview.changes.length > 0) {
    return [warning("The tests were not run, as their script would write files.", buildRemedy)];
  }

  // The flag skips only `pretest` and `posttest`, where a build would write to the project.
  const { ok, output } = await npm(config.root, "test", "--ignore-scripts", "--silent");
  if (/^(ℹ|#) tests 0$|^No test(s| files) found/m.test(output)) return [none];
  if (ok) return [];
  if (missesOutput(config, output)) return [warning("The tests need a build.", buildRemedy)];
  return [failure(`The tests fail.\n${lastLines(output)}`, "Run `npm test`, and fix what fails.")];
}

function unbuiltFolders({ servers }: ProjectConfig): string[] {
  const isBuilt = (out: string): boolean =>
    [manifestName, "server.ts"].some((name) => statOf(join(out, name)));
  return servers.map(({ out }) => out).filter((out) => !isBuilt(out));
}

function missesOutput(config: ProjectConfig, text: string): boolean {
  return unbuiltFolders(config).some((out) =>
    new RegExp(String.raw`Cannot find module.*\b${RegExp.escape(basename(out))}[\\/]`).test(text),
  );
}
