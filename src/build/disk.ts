import type { Dirent, Stats } from "node:fs";
import { dirname } from "node:path";

// An import would also load streams and promises, a tenth of a build with nothing to do.
export const fs = process.getBuiltinModule("node:fs");

function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}

export function readText(path: string): string | undefined {
  return unlessAbsent(() => fs.readFileSync(path, "utf8"));
}

export function statOf(path: string): Stats | undefined {
  return unlessAbsent(() => fs.statSync(path, { throwIfNoEntry: false }));
}

export function entriesOf(folder: string): Dirent[] {
  return unlessAbsent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, "");
}

export function digest(text: string): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", text, "base64url");
}

/** A path, then each folder above it. */
export function* upFrom(path: string): Generator<string, undefined> {
  yield path;
  if (dirname(path) !== path) yield* upFrom(dirname(path));
}

/** A reader sees the old file or the new, never a part. A link is followed, and the mode kept. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const target = unlessAbsent(() => fs.realpathSync(path)) ?? path;
  const mode = statOf(target)?.mode;
  const draft = `${target}.${Math.random().toString(36).slice(2)}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, content, { flag: "wx", mode: mode ?? 0o666 });
    if (mode !== undefined) fs.chmodSync(draft, mode);
    fs.renameSync(draft, target);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}
