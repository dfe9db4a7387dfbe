import { chooseServer, loadConfig } from "../../build/config.ts";
import { envFileOf } from "../../build/env-file.ts";
import { Reloader } from "../../build/loader/reloader.ts";
import type { BuiltServer } from "../../build/result.ts";
import { prepareToRun } from "../../build/run.ts";
import { isCurrent, takeSnapshot } from "../../build/snapshot.ts";
import { watchBuilds } from "../../build/watch.ts";
import { isInside } from "../../compiler/model/paths.ts";
import type { GeneratedServer } from "../../serve/generated-server.ts";
import { reportError, reportProblems } from "../reporting/errors.ts";
import { assertStartable, type ServerModule } from "../server/open.ts";

export interface Fresh {
  readonly server: GeneratedServer;
  readonly built: BuiltServer;
}

/** A server made from the current sources, and another after each edit. Nothing for a bad one. */
export async function* freshServers(name: string | undefined): AsyncGenerator<Fresh | undefined> {
  const { root, servers } = await loadConfig(".");
  let { out } = chooseServer(servers, name);
  const reloader = new Reloader();
  // The build itself follows the generated files.
  const usedFiles = (): string[] => [
    envFileOf(root),
    ...reloader.files.values().filter((path) => !isInside(out, path)),
  ];

  let loadedAt: number | undefined;
  for await (const build of watchBuilds(".", { server: name }, { alsoWatch: usedFiles })) {
    reportProblems(build);
    // A change to a test, say, should not cost the server its state.
    const used = loadedAt && takeSnapshot({ since: loadedAt, paths: usedFiles() });
    if (build.ok && build.changes.length === 0 && used && isCurrent(used)) continue;

    const since = Date.now();
    const fresh = build.ok ? await create(build.servers).catch(reportError) : undefined;
    loadedAt = fresh ? since : undefined;
    yield fresh ?? undefined;
  }

  async function create(candidates: readonly BuiltServer[]): Promise<Fresh> {
    const config = await loadConfig(".");
    ({ out } = chooseServer(config.servers, name));
    const built = candidates[0] as BuiltServer;
    assertStartable(built);
    await prepareToRun(config, built);
    const { createServer } = (await reloader.import(built.module)) as ServerModule;
    return { server: await createServer(), built };
  }
}
