import { join } from "node:path";
import { withoutBom } from "../../build/disk.ts";
import { manifestName } from "../../build/write.ts";
import type { ServerConfig } from "../../compiler/model/compilation.ts";
import { type Manifest, manifestRevision } from "../../compiler/model/manifest.ts";
import { relativePath } from "../../compiler/model/paths.ts";
import { CliError } from "../error.ts";
import { git, outputOf } from "../project/programs.ts";

export async function resolveCommit(root: string, ref: string): Promise<string> {
  await outputOf(git(root, "rev-parse", "--git-dir"), "diff needs a git repository.");
  const { ok, stdout } = await git(
    root,
    "rev-parse",
    "--verify",
    "--end-of-options",
    `${ref}^{commit}`,
  );
  if (ok) return stdout.trim();
  const remedy = ref === "HEAD" ? "Make a first commit." : "In a shallow clone, fetch it first.";
  throw new CliError(`git knows no commit called ${ref}. ${remedy}`);
}

/** The server's manifest as it was committed, if it was. */
export async function manifestAt(
  root: string,
  commit: string,
  { out }: ServerConfig,
): Promise<Manifest | undefined> {
  const path = relativePath(root, join(out, manifestName));
  const failure = `Cannot read ${path} at ${commit.slice(0, 7)}`;
  if (!(await outputOf(git(root, "ls-tree", commit, "--", path), `${failure}.`))) return undefined;

  const text = await outputOf(git(root, "cat-file", "blob", `${commit}:./${path}`), `${failure}.`);
  let committed: Partial<Manifest> | null;
  try {
    committed = JSON.parse(withoutBom(text)) as Partial<Manifest> | null;
  } catch (error) {
    throw new CliError(`${failure}: ${(error as Error).message}`);
  }
  if (committed?.generator !== "mcpgen") throw new CliError(`${failure}: it is not mcpgen's.`);
  if ((committed.revision ?? 1) > manifestRevision) {
    throw new CliError(`${failure}: a newer mcpgen wrote it. Upgrade this one.`);
  }
  return committed as Manifest;
}
