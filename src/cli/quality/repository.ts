// Checks of the project's files, which need no build.
import { join } from "node:path";
import { fs, statOf } from "../../build/disk.ts";
import type { Manifest } from "../../compiler/model/manifest.ts";
import { dependsOnMcpgen, readPackage } from "../project/files.ts";
import { installedPackage } from "../project/packages.ts";
import { git } from "../project/programs.ts";
import { findSecrets, projectSecrets } from "../project/secrets.ts";
import { failure, type Finding, warning } from "./report.ts";

/** A larger file is not searched. */
const mostMebibytes = 32;

export function checkDependencies(root: string): Finding[] {
  const packageFile = readPackage(root);
  const { dependencies, devDependencies } = packageFile;
  const names = new Set(["mcpgen", ...Object.keys({ ...dependencies, ...devDependencies })]);
  const missing = [...names].filter((name) => !installedPackage(root, name));
  if (missing.length === 0) return [];
  const remedy = `Run ${dependsOnMcpgen(packageFile) ? "" : "`mcpgen init`, then "}\`npm install\`.`;
  return [warning(`Not installed: ${missing.join(", ")}.`, remedy)];
}

export function checkExampleConfig(root: string): Finding[] {
  const examples = fs.globSync([".env.{example,sample,template}", "*.example.json"], { cwd: root });
  if (examples.length > 0) return [];
  const remedy =
    "Add a .env.example or a config.example.json that names each setting, with no secret.";
  return [warning("There is no example config.", remedy)];
}

export async function checkHistory(root: string): Promise<Finding[]> {
  const { ok, stdout } = await git(root, "log", "-1", "--format=%H", "--", ".");
  if (ok && stdout) return [];
  const remedy = "Run `git init` if need be, and commit the sources with the generated files.";
  return [warning("The project has no git history.", remedy)];
}

export async function checkSecrets(
  root: string,
  manifests: readonly Manifest[],
): Promise<Finding[]> {
  const known = projectSecrets(root, manifests);
  const search = (path: string, judge: (what: string) => Finding): Finding[] => {
    const stat = statOf(join(root, path));
    if (!stat?.isFile()) return [];
    if (stat.size > mostMebibytes * 2 ** 20) {
      const message = `${path} is over ${mostMebibytes} MiB, and was not searched.`;
      return [warning(message, "See that it holds no secret, or have git ignore it.")];
    }
    const found = findSecrets(path, fs.readFileSync(join(root, path), "utf8"), known);
    return found.map(({ line, kind }) => judge(`${path}:${line} holds ${kind}`));
  };

  const { tracked, untracked } = await listFiles(root);
  return [
    ...tracked.flatMap((path) => search(path, committed)),
    ...untracked.flatMap((path) => search(path, notIgnored)),
  ];
}

function committed(what: string): Finding {
  return failure(
    `${what}, and is committed.`,
    "Revoke it, since the history keeps it. Then read the new one with `@env`, from a .env that git ignores.",
  );
}

function notIgnored(what: string): Finding {
  return warning(
    `${what}, and git would commit it.`,
    "Keep it in .env, and name that in .gitignore.",
  );
}

async function listFiles(root: string): Promise<{ tracked: string[]; untracked: string[] }> {
  const [tracked, untracked] = await Promise.all([
    git(root, "ls-files", "-z"),
    git(root, "ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"),
  ]);
  if (tracked.ok) {
    return { tracked: tracked.stdout.split("\0"), untracked: untracked.stdout.split("\0") };
  }
  return { tracked: [], untracked: fs.globSync("**", { cwd: root, exclude: ["**/node_modules"] }) };
}
