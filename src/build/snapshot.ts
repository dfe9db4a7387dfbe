// Remembers the state of what a build looked at, to tell cheaply whether any of it has changed.
import type { Stats } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { digest, entriesOf, readText, statOf, upFrom, withoutBom } from "./disk.ts";

export interface Snapshot {
  /** By path: "absent", "folder", a stamp, or `#` and a hash of its text. */
  readonly paths: Readonly<Record<string, string>>;
  /** By folder: the names of its folders and sources. */
  readonly listings: Readonly<Record<string, string>>;
}

interface Observed {
  /** When the first of these was looked at, in milliseconds since the epoch. */
  readonly since: number;
  /** Files, with the text that was seen. */
  readonly files?: ReadonlyMap<string, string>;
  /** Other paths that matter, present or not. */
  readonly paths?: Iterable<string>;
  readonly folders?: Iterable<string>;
}

/** Matches no state, so that what moved while it was being read is read again. */
const moved = "moved";

/** File times come from a coarse clock, and on some file systems are whole seconds. */
const clockTick = 20;

function isBefore(time: number, since: number): boolean {
  return time + (time % 1000 === 0 ? 2000 : clockTick) < since;
}

/** A time in the future comes from another machine's clock, and tells nothing. */
function changedSince(stats: Stats, since: number): boolean {
  const time = stats.isDirectory() ? stats.birthtimeMs : stats.ctimeMs;
  return !isBefore(time, since) && time <= Date.now() + clockTick;
}

/** `ctime` is there because no program can set it back. */
function stampOf(stats: Stats | undefined): string {
  if (!stats) return "absent";
  return stats.isDirectory() ? "folder" : [stats.size, stats.ctimeMs, stats.ino].join();
}

function hashOf(text: string | undefined): string {
  return text === undefined ? "absent" : `#${digest(text)}`;
}

function namesIn(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => !entry.isFile() || /\.[cm]?[jt]sx?$/.test(entry.name))
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("."));
}

export function takeSnapshot(observed: Observed): Snapshot {
  const { since } = observed;
  // The compiler writes paths with forward slashes on every system.
  const files = new Map([...(observed.files ?? [])].map(([path, text]) => [resolve(path), text]));
  const folders = new Set([...(observed.folders ?? [])].map((path) => resolve(path)));
  const parents = new Set([...files.keys()].map((path) => dirname(path)));
  const knownFolders = new Set([...parents].flatMap((path) => [...upFrom(path)])).union(folders);
  const paths: Record<string, string> = {};

  for (const path of new Set([...(observed.paths ?? [])].map((each) => resolve(each)))) {
    if (files.has(path)) continue;
    const stats = statOf(path);
    const isNew = stats && !knownFolders.has(path) && changedSince(stats, since);
    paths[path] = isNew ? moved : stampOf(stats);
  }
  for (const [path, seen] of files) {
    const stats = statOf(path);
    if (stats && isBefore(stats.ctimeMs, since)) {
      paths[path] = stampOf(stats);
    } else {
      // Another write within the same tick would leave the same stamp.
      const text = readText(path);
      paths[path] = withoutBom(text ?? "") === withoutBom(seen) ? hashOf(text) : moved;
    }
  }

  const wasSeen = (path: string): boolean => {
    if (Object.hasOwn(paths, path) || knownFolders.has(path)) return true;
    const stats = statOf(path);
    return !stats || !changedSince(stats, since);
  };
  const listings = [...folders].map((folder) => {
    const names = namesIn(folder).filter((name) => wasSeen(join(folder, name)));
    return [folder, names.join("/")] as const;
  });
  return { paths, listings: Object.fromEntries(listings) };
}

export function isCurrent({ paths, listings }: Snapshot): boolean {
  return (
    Object.entries(paths).every(([path, state]) => {
      const stats = statOf(path);
      return (
        state === (state[0] === "#" && stats?.isFile() ? hashOf(readText(path)) : stampOf(stats))
      );
    }) && Object.entries(listings).every(([folder, names]) => namesIn(folder).join("/") === names)
  );
}
