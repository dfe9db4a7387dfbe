import type { FSWatcher } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import { Builder } from "./build.ts";
import { configPaths, findRoot, loadConfig, type Overrides } from "./config.ts";
import { fs, statOf, upFrom } from "./disk.ts";
import { BuildError } from "./problems.ts";
import { asFailedBuild, type Build } from "./result.ts";
import { isCurrent, type Snapshot, takeSnapshot } from "./snapshot.ts";

interface WatchOptions {
  readonly signal?: AbortSignal;
  /** More files to follow. It is asked once each build has been dealt with. */
  readonly alsoWatch?: () => Iterable<string>;
}

/** Long enough for an editor's save to end. One that takes longer is seen as a second edit. */
const settleTime = 10;

/** For a file system that sends no events, or a machine that has run out of watches. */
const pollTime = 2000;

/** Builds now, and again after each change to something that the build read. */
export async function* watchBuilds(
  folder: string,
  flags: Overrides,
  { signal = new AbortController().signal, alsoWatch }: WatchOptions = {},
): AsyncGenerator<Build> {
  const builder = new Builder();
  // Even the first build runs the compiler, so that the first edit finds it warm.
  const attempt = (): Promise<Build> =>
    loadConfig(folder, flags).then((config) => builder.rebuild(config), asFailedBuild);
  let build: Build | undefined;
  while (!signal.aborted) {
    const since = Date.now();
    const last = build?.snapshot;
    const paths = [
      ...configPaths(findRoot(folder)),
      ...(flags.project ? [resolve(folder, flags.project)] : []),
    ];
    // A folder that vanishes while it is being read, as in a Git checkout, is worth a second try.
    build = await attempt()
      .catch(attempt)
      .catch((error: Error) => afterCrash(error, last, since));
    yield build;
    const { snapshot } = build;
    // A file that was saved just before the build would count as changed again.
    const unread = [...paths, ...(alsoWatch?.() ?? [])].filter(
      (path) => !Object.hasOwn(snapshot.paths, path),
    );
    const snapshots = [snapshot, takeSnapshot({ since, paths: unread })];
    do {
      await nextEvent(snapshots, signal);
      await sleep(settleTime);
    } while (!signal.aborted && snapshots.every(isCurrent));
  }
}

/** A build that threw does not say what it read, so what the one before it read is watched. */
function afterCrash(error: Error, last: Snapshot | undefined, since: number): Build {
  if (!last) throw error;
  const diagnostic = diagnose("build-interrupted", undefined, { problem: error.message });
  const observed = { since, paths: Object.keys(last.paths), folders: Object.keys(last.listings) };
  return { ...asFailedBuild(new BuildError([diagnostic])), snapshot: takeSnapshot(observed) };
}

/**
 * Waits for a sign that something in the snapshots has changed. Folders are watched, not files,
 * since editors replace files; and afresh each time, since folders are replaced too.
 */
async function nextEvent(snapshots: readonly Snapshot[], signal: AbortSignal): Promise<void> {
  const listed = new Set(snapshots.flatMap(({ listings }) => Object.keys(listings)));
  const paths = new Set([...snapshots.flatMap(({ paths }) => Object.keys(paths)), ...listed]);
  const parents = new Set([...paths].map((path) => dirname(path)));
  const folders = new Set([...parents, ...listed].flatMap((folder) => [...upFrom(folder)]));

  const woken = Promise.withResolvers<void>();
  const wake = (): void => woken.resolve();
  const watchers: FSWatcher[] = [];
  for (const folder of folders) {
    const onEvent = (_: string, name: string | null): void => {
      const path = join(folder, name ?? "");
      if (listed.has(folder) || paths.has(path) || folders.has(path)) wake();
    };
    try {
      if (statOf(folder)) watchers.push(fs.watch(folder, onEvent).on("error", wake));
    } catch {
      // Polling covers it.
    }
  }

  const timer = setTimeout(wake, pollTime);
  signal.addEventListener("abort", wake);
  // A change from before the watches began sends no event.
  if (!signal.aborted && snapshots.every(isCurrent)) await woken.promise;
  signal.removeEventListener("abort", wake);
  clearTimeout(timer);
  for (const watcher of watchers) watcher.close();
}
