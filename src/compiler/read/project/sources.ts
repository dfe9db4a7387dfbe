// Chooses, from their text alone, the few files of a project that have to be parsed.
import { posix } from "node:path";
import { generatedMark, type ProjectConfig, type ServerConfig } from "../../model/compilation.ts";
import { withSlashes } from "../../model/paths.ts";
import { isDeclarationTag } from "../../model/tags.ts";
import { tagPattern } from "../comments/parse.ts";
import { ts } from "../typescript.ts";
import type { Disk } from "./disk.ts";
import { withSubclasses } from "./subclasses.ts";
import { sourceExtensions, type Tsconfig } from "./tsconfig.ts";

export interface Sources {
  /** For each server, the files that may declare something for it. */
  readonly candidates: ReadonlyMap<ServerConfig, readonly string[]>;
  /** Files that may add to global types or to another module's. */
  readonly ambient: readonly string[];
  /** Files that may provide something from the caller, whether or not a server includes them. */
  readonly providing: readonly string[];
  readonly all: readonly string[];
}

const testFile = /\.(test|spec)\.\w+$|(^|\/)__(tests|mocks)__\//;
const testFolder = /^tests?\//;
const declarationFile = /\.d\.([^./]+\.)?[cm]?ts$/;
const augments =
  /\bdeclare\s+(global|module)\b|^\/\/\/\s*<reference|^import\s*["'](?!\.|node:|dotenv)/m;
const isModule = /^(\/\*.*\*\/)?[ \t]*(import|export)\b/m;

export function findSources(config: ProjectConfig, tsconfig: Tsconfig, disk: Disk): Sources {
  const root = withSlashes(config.root);
  const textOf = (path: string): string => disk.readFile(path) ?? "";
  const outs = config.servers.map(({ out }) => `${withSlashes(out)}/`);
  const fromRoot = (path: string): string =>
    path.startsWith(`${root}/`) ? path.slice(root.length + 1) : posix.relative(root, path);
  // Our own output is read off the record: as an input, it would make each build stale at once.
  const isGenerated = (path: string): boolean => {
    const text = outs.some((out) => path.startsWith(out)) ? ts.sys.readFile(path) : textOf(path);
    return text?.startsWith(generatedMark) ?? true;
  };
  const isSource = (path: string): boolean =>
    !testFile.test(fromRoot(path)) && !path.endsWith(".json") && !isGenerated(path);

  const whole = tsconfig.files.filter(
    (path) => (declarationFile.test(path) || !testFolder.test(fromRoot(path))) && isSource(path),
  );
  const included = new Map(
    config.servers.map((server) => {
      const { include } = server;
      return [server, include ? matching(root, include, tsconfig, disk).filter(isSource) : whole];
    }),
  );
  const all = [...new Set([whole, ...included.values()].flat())].sort();
  const code = all.filter((path) => !declarationFile.test(path));
  const relevant = withSubclasses(
    code.filter((path) => hasTags(textOf(path))),
    new Map(code.map((path) => [path, textOf(path)])),
  );
  const isAmbient = (path: string): boolean =>
    augments.test(textOf(path)) || (!isModule.test(textOf(path)) && /\w/.test(textOf(path)));
  return {
    candidates: new Map(
      [...included].map(([server, paths]) => [
        server,
        paths.filter((path) => relevant.has(path)).sort(),
      ]),
    ),
    ambient: all.filter(isAmbient),
    providing: [...relevant].filter((path) => providesFromCall(textOf(path))).sort(),
    all,
  };
}

function matching(
  root: string,
  globs: readonly string[],
  { options }: Tsconfig,
  disk: Disk,
): string[] {
  const { wanted = [], unwanted = [] } = Object.groupBy(globs.flatMap(plainGlobs), (glob) =>
    glob.startsWith("!") ? "unwanted" : "wanted",
  );
  const extensions = [...sourceExtensions, ...(options.allowJs ? [".js", ".mjs", ".cjs"] : [])];
  const excludes = unwanted.map((glob) => glob.slice(1));
  return disk.readDirectory(root, extensions, excludes, wanted.length > 0 ? wanted : ["**/*"]);
}

/** TypeScript's globs have no `{a,b}`, and match nothing when they end in `**`. */
function plainGlobs(glob: string): string[] {
  const [choice, options] = /\{([^{}]*)\}/.exec(glob) ?? [];
  if (!choice || !options) return [glob.replace(/\*\*$/, "**/*")];
  return options.split(",").flatMap((option) => plainGlobs(glob.replace(choice, () => option)));
}

function providesFromCall(text: string): boolean {
  return text.includes("@provide") && /["']mcpgen["']/.test(text);
}

export function hasTags(text: string): boolean {
  // The search for one character is far quicker than the pattern's, and most files end here.
  return (
    text.includes("@") && text.matchAll(tagPattern).some(([, name = ""]) => isDeclarationTag(name))
  );
}
