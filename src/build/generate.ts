// Compiles and formats, in memory. This is the slow part of a build, so it is loaded on need.
import { join } from "node:path";
import { compile, ParseCache } from "../compiler/compile.ts";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import type { CompiledServer, ProjectConfig } from "../compiler/model/compilation.ts";
import { formatAll, stylesOf } from "./format/format.ts";
import { reachesOut, styleSources } from "./format/style.ts";
import { ownFiles } from "./package.ts";
import { checkPlaces } from "./places.ts";
import { type BuildRecord, describeServer, type Outcome } from "./result.ts";
import { takeSnapshot } from "./snapshot.ts";
import { findChanges, manifestName, outputFolders, presentFiles } from "./write.ts";

export { ParseCache };

interface Generation extends Outcome {
  readonly compiled: readonly CompiledServer[];
  /** To be called once the changes are applied. */
  record(): BuildRecord;
}

/** As they were when this process loaded them, however long it then runs. */
const ownSnapshot = takeSnapshot({ since: performance.timeOrigin, paths: ownFiles() });

function draftsOf({ config, files, manifest }: CompiledServer): [path: string, text: string][] {
  const all = [...files, { path: manifestName, text: JSON.stringify(manifest, null, "\t") }];
  return all.map(({ path, text }) => [join(config.out, path), text]);
}

export async function generate(
  config: ProjectConfig,
  last?: BuildRecord,
  parseCache?: ParseCache,
): Promise<Generation> {
  const since = Date.now();
  const { servers, inputs, ...compilation } = compile(config, parseCache);
  const drafts = new Map(servers.flatMap(draftsOf));
  const paths = [...drafts.keys()];
  const outs = config.servers.map(({ out }) => out);

  const diagnostics = [...compilation.diagnostics, ...checkPlaces(config, paths, inputs.files)];
  const styles = await stylesOf(paths, last).catch((error: Error) => {
    diagnostics.push(diagnose("prettier-config", undefined, { problem: error.message }));
    return {};
  });
  const ok = diagnostics.every(({ severity }) => severity !== "error");
  const { texts, formatted } = await formatAll(ok ? drafts : new Map(), styles, last);
  const described = ok ? servers.map(describeServer) : [];

  function record(): BuildRecord {
    const sources = styleSources(paths);
    const noticed = new Set(diagnostics.map(({ span }) => span?.file));
    const read = [...inputs.files];
    return {
      servers: described,
      notices: diagnostics,
      sources: read.filter(([path]) => noticed.has(path)),
      snapshot: takeSnapshot({
        since,
        files: new Map([...read, ...texts]),
        paths: [...inputs.missing, ...sources, ...paths, ...outs.flatMap(presentFiles)],
        folders: [...inputs.folders, ...outs.flatMap(outputFolders)],
      }),
      mcpgen: ownSnapshot,
      styles,
      styleSources: takeSnapshot({ since, paths: sources }),
      stylesReachOut: sources.some(reachesOut),
      formatted,
    };
  }

  return {
    ok,
    servers: described,
    compiled: ok ? servers : [],
    diagnostics,
    sources: inputs.files,
    changes: ok ? findChanges(outs, texts) : [],
    record,
  };
}
