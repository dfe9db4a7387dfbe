import { basename, dirname, join } from "node:path";
import { statOf, withoutBom } from "../../build/disk.ts";
import { isMarked, manifestName } from "../../build/write.ts";
import type { Manifest } from "../../compiler/model/manifest.ts";
import { relativePath } from "../../compiler/model/paths.ts";
import { generatedFormat } from "../../runtime/codecs/format.ts";
import { CliError } from "../error.ts";
import { git, outputOf } from "../project/programs.ts";

/** A project's manifests as they were at one commit. */
export class Baseline {
  readonly #root: string;
  readonly #commit: string;

  constructor(root: string, commit: string) {
    this.#root = root;
    this.#commit = commit;
  }

  static async at(root: string, ref: string): Promise<Baseline> {
    const verify = ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`];
    const { ok, stdout } = await git(root, ...verify);
    if (ok) return new Baseline(root, stdout.trim());
    await outputOf(git(root, "rev-parse", "--git-dir"), "diff needs a git repository.");
    const remedy = ref === "HEAD" ? "Make a first commit." : "In a shallow clone, fetch it first.";
    throw new CliError(`git knows no commit called ${ref}. ${remedy}`);
  }

  async manifestIn(folder: string): Promise<Manifest | undefined> {
    const path = relativePath(this.#root, join(folder, manifestName));
    if (!(await this.#git("ls-tree", this.#commit, "--", path))) return undefined;
    return this.#parse(path, await this.#read(path));
  }

  /** Those that have since been deleted, by their folders: a server has moved, or is no more. */
  async goneManifests(): Promise<Map<string, Manifest>> {
    const listing = await this.#git("ls-tree", "-r", "-z", "--name-only", this.#commit);
    const gone = new Map<string, Manifest>();
    for (const path of listing.split("\0").filter((it) => basename(it) === manifestName)) {
      if (statOf(join(this.#root, path))) continue;
      const text = await this.#read(path);
      if (isMarked(path, text)) gone.set(join(this.#root, dirname(path)), this.#parse(path, text));
    }
    return gone;
  }

  async #read(path: string): Promise<string> {
    return withoutBom(await this.#git("cat-file", "blob", `${this.#commit}:./${path}`));
  }

  #parse(path: string, text: string): Manifest {
    try {
      const manifest = JSON.parse(text) as Partial<Manifest> | null;
      if (manifest?.generator !== "mcpgen") throw new Error("it is not mcpgen's.");
      if (Number(manifest.format) > generatedFormat) throw new Error("a newer mcpgen wrote it.");
      return manifest as Manifest;
    } catch (error) {
      const { message } = error as Error;
      throw new CliError(`Cannot read ${path} at ${this.#commit.slice(0, 7)}: ${message}`);
    }
  }

  #git(...args: string[]): Promise<string> {
    return outputOf(git(this.#root, ...args), `git cannot read ${this.#commit.slice(0, 7)}.`);
  }
}
