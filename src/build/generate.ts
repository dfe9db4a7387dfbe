// Compiles and formats, in memory. This is the slow part of a build, so it is loaded on need.
import { findPackageJSON } from "node:module";
import { join, relative } from "node:path";
import { compile, ParseCache } from "../compiler/compile.ts";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import type { CompiledServer, ProjectConfig } from "../compiler/model/compilation.ts";
import { digest, fs, readText } from "./disk.ts";
import { formatFile } from "./format/format.ts";
import { codeFolder, runsFromSource } from "./package.ts";
import { type Build, type BuildRecord, describeServer } from "./result.ts";
import { isCurrent, takeSnapshot } from "./snapshot.ts";
import { reachesOut, resolveStyles, type Styles, styleSources } from "./format/style.ts";
import { findChanges, isInTheWay, manifestName, outputFolders, presentFiles } from "./write.ts";

export { ParseCache };

export interface Generation extends Omit<Build, "snapshot"> {
  readonly compiled: readonly CompiledServer[];
  /** To be called once the changes are applied. */
  record(): BuildRecord;
}

/** The files of mcpgen that shape the output, and those that give its libraries' versions. */
function ownFiles(): string[] {
  const folders = runsFromSource ? ["build", "compiler", "runtime/codecs"] : ["."];
  return [
    ...folders
      .flatMap((name) =>
        fs.readdirSync(join(codeFolder, name), { recursive: runsFromSource, withFileTypes: true }),
      )
      .map((entry) => join(entry.parentPath, entry.name)),
    ...["prettier", "@ts-morph/common"].flatMap(
      (name) => findPackageJSON(name, import.meta.url) ?? [],
    ),
  ];
}

/** As they were when this process loaded them, however long it then runs. */
const ownSnapshot = takeSnapshot({ since: performance.timeOrigin, paths: ownFiles() });

function draftsOf({ config, files, manifest }: CompiledServer): [path: string, text: string][] {
  const all = [...files, { path: manifestName, text: JSON.stringify(manifest, null, "\t") }];
  return all.map(({ path, text }) => [join(config.out, path), text]);
}

/** A file on disk that the last build formatted from the same draft is not formatted again. */
async function formatAll(
  drafts: ReadonlyMap<string, string>,
  styles: Styles,
  before: BuildRecord["formatted"] = {},
) {
  const texts = new Map<string, string>();
  const formatted: Record<string, string> = {};
  for (const [path, draft] of drafts) {
    const options = styles[path] ?? {};
    const key = digest(JSON.stringify(options) + draft);
    const present = before[key] && readText(path);
    const isKept = present && digest(present) === before[key];
    const text = isKept ? present : await formatFile(path, draft, options);
    texts.set(path, text);
    formatted[key] = (isKept && before[key]) || digest(text);
  }
  return { texts, formatted };
}

async function stylesOf(paths: readonly string[], last: BuildRecord | undefined): Promise<Styles> {
  const isKnown = last && !last.stylesReachOut && paths.every((path) => last.styles[path]);
  if (isKnown && isCurrent(last.styleSources)) return last.styles;
  const styles = await resolveStyles(paths);
  // Prettier checks its options only when it formats.
  const distinct = new Map(Object.values(styles).map((each) => [JSON.stringify(each), each]));
  for (const options of distinct.values()) await formatFile(".ts", "", options);
  return styles;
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

  const diagnostics = [...compilation.diagnostics];
  for (const path of paths.filter(isInTheWay)) {
    const values = { path: relative(config.root, path) };
    diagnostics.push(diagnose("output-in-the-way", undefined, values));
  }
  const styles = await stylesOf(paths, last).catch((error: Error) => {
    diagnostics.push(diagnose("prettier-config", undefined, { problem: error.message }));
    return {};
  });
  const ok = diagnostics.every(({ severity }) => severity !== "error");
  const { texts, formatted } = await formatAll(ok ? drafts : new Map(), styles, last?.formatted);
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
