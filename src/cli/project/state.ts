// `.project-state.json`: where a project came from, and how its last validation went.
import { basename, join } from "node:path";
import { upFrom, statOf, writeAtomically } from "../../build/disk.ts";
import { parseJsonc, setJsonc } from "../editing/jsonc.ts";
import { parsing, prettyJson, readForEdit, readPackage } from "./files.ts";

export const stateName = ".project-state.json";

const schemaVersion = 1;

export interface ProjectState {
  readonly schemaVersion: typeof schemaVersion;
  readonly name: string;
  readonly packageName: string | null;
  /** `null` for a project that `create` did not make. */
  readonly template: string | null;
  readonly lifecycle: "created" | "validated" | "failed";
  readonly git: boolean;
  readonly createdAt: string;
  readonly lastValidation: { readonly at: string; readonly status: "PASS" | "FAIL" } | null;
}

export function newState(root: string, origin?: { name: string; template: string }): ProjectState {
  const packageName = readPackage(root).name ?? null;
  return {
    schemaVersion,
    name: origin?.name ?? packageName ?? basename(root),
    packageName,
    template: origin?.template ?? null,
    lifecycle: "created",
    git: hasGit(root),
    createdAt: new Date().toISOString(),
    lastValidation: null,
  };
}

/** Keeps whatever else the file holds. */
export function recordValidation(root: string, status: "PASS" | "FAIL"): void {
  const path = join(root, stateName);
  const update = {
    lifecycle: status === "PASS" ? "validated" : "failed",
    git: hasGit(root),
    lastValidation: { at: new Date().toISOString(), status },
  } satisfies Partial<ProjectState>;

  const stored = readForEdit(path);
  let text = stored.trim() ? stored : prettyJson(newState(root));
  parsing(path, () => {
    const found = parseJsonc(text)["schemaVersion"];
    if (found !== schemaVersion) {
      const version = JSON.stringify(found) ?? "missing";
      throw new SyntaxError(
        `its schemaVersion is ${version}, and this mcpgen knows ${schemaVersion}`,
      );
    }
  });
  for (const [key, value] of Object.entries(update)) text = setJsonc(text, [key], value);
  writeAtomically(path, text);
}

function hasGit(root: string): boolean {
  return upFrom(root).some((folder) => statOf(join(folder, ".git")));
}
