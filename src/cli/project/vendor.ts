// mcpgen is on no registry, and the tarball, git ref or checkout that it came from may have moved
// or changed. So a project gets its own tarball of the very mcpgen that is running.
import { join } from "node:path";
import { fs } from "../../build/disk.ts";
import { packageRoot, runsFromSource } from "../../build/package.ts";
import { withProgress } from "../output.ts";
import { temporaryFolder } from "./files.ts";
import { npm, outputOf } from "./programs.ts";

export interface Tarball {
  /** Where it belongs, from the project's root. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

export async function packSelf(): Promise<Tarball> {
  using folder = temporaryFolder();
  // Only a run from source needs the script that builds dist/.
  const flags = [
    `--ignore-scripts=${!runsFromSource}`,
    `--pack-destination=${folder.path}`,
    "--no-update-notifier",
  ];
  await withProgress("Packing mcpgen", () =>
    outputOf(npm(folder.path, "pack", packageRoot, ...flags), "npm could not pack mcpgen."),
  );
  const [name = ""] = fs.globSync("*.tgz", { cwd: folder.path });
  return { path: `vendor/${name}`, bytes: fs.readFileSync(join(folder.path, name)) };
}
