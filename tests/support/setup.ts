// Runs once, before any test file.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const repository = join(import.meta.dirname, "../..");

export default function setup(project) {
  // Whatever a killed process leaves in the temporary folder goes with it.
  const scratch = mkdtempDisposableSync(join(tmpdir(), "mcpgen-tests-"));
  process.env.TMPDIR = scratch.path;

  const folder = join(scratch.path, "mcpgen");
  makePackage(folder);
  declareTypes(folder);
  project.onTestsRerun(() => declareTypes(folder));
  project.provide("mcpgenPackage", folder);
  return () => scratch.remove();
}

/**
 * The mcpgen of the tests' projects. It runs from this checkout's source, and has declarations as
 * the packed one does, so that no build or `tsc` of a project reads all of that source.
 */
function makePackage(folder) {
  const { name, version, type, exports } = JSON.parse(
    readFileSync(join(repository, "package.json"), "utf8"),
  );
  const toSource = Object.entries(exports).map(([path, to]) => [
    path,
    to.types ? { types: to.types, default: to["mcpgen-source"] } : to,
  ]);
  mkdirSync(folder);
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ name, version, type, exports: Object.fromEntries(toSource) }),
  );
  for (const path of ["src", "node_modules"])
    symlinkSync(join(repository, path), join(folder, path));
}

function declareTypes(folder) {
  const args = ["--project", "scripts/tsconfig.types.json", "--outDir", join(folder, "dist/types")];
  execFileSync(join(repository, "node_modules/.bin/tsc"), [...args, "--singleThreaded"], {
    cwd: repository,
    stdio: "inherit",
  });
}
