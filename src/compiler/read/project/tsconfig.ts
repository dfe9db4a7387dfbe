import { dirname } from "node:path";
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Report } from "../../diagnostics/diagnostic.ts";
import type { ProjectConfig } from "../../model/compilation.ts";
import { isInside, withSlashes } from "../../model/paths.ts";
import { ts } from "../typescript.ts";
import type { Disk } from "./disk.ts";

export interface Tsconfig {
  /** Absent where the project has none. */
  readonly path?: string;
  /** As the user set them. */
  readonly options: ts.CompilerOptions;
  readonly files: readonly string[];
  readonly references: readonly ts.ProjectReference[];
  readonly parseReferenced: (path: string) => ts.ParsedCommandLine | undefined;
}

export const sourceExtensions = [".ts", ".tsx", ".mts", ".cts"];

/** A file that cannot be read, or that extends one. Unknown options are for a newer TypeScript. */
const fatalCodes = new Set([5012, 5014, 5083, 5092, 6053, 18000]);

export function readTsconfig(config: ProjectConfig, disk: Disk, report: Report): Tsconfig {
  const parsed = new Map<string, ts.ParsedCommandLine | undefined>();
  const parse = (path: string): ts.ParsedCommandLine | undefined =>
    parsed.getOrInsertComputed(path, () => parseFile(path, disk, report));
  const path = config.project && withSlashes(config.project);
  const top = path && parse(path);
  if (!top) {
    const root = withSlashes(config.root);
    const files = disk.readDirectory(root, sourceExtensions, ["dist"], ["**/*"]);
    return { options: {}, files, references: [], parseReferenced: parse };
  }

  // A tsconfig with no files of its own only lists the projects that have them.
  const projects = new Map([[path, top]]);
  for (const project of projects.values()) {
    for (const reference of project.fileNames.length > 0 ? [] : (project.projectReferences ?? [])) {
      const referencedPath = ts.resolveProjectReferencePath(reference);
      const referenced = parse(referencedPath);
      if (referenced) projects.set(referencedPath, referenced);
    }
  }
  const besideOutput = dirname(config.servers[0]?.out ?? config.root);
  const weight = ({ fileNames }: ts.ParsedCommandLine): number =>
    projects.size === 1 ? 0 : fileNames.filter((file) => isInside(besideOutput, file)).length;
  const [mainPath, main] = [...projects].reduce((a, b) => (weight(b[1]) > weight(a[1]) ? b : a));
  return {
    path: mainPath,
    options: main.options,
    files: [...new Set(projects.values().flatMap((project) => project.fileNames))],
    references: main.projectReferences ?? [],
    parseReferenced: parse,
  };
}

function parseFile(path: string, disk: Disk, report: Report): ts.ParsedCommandLine | undefined {
  const complain = ({ file, start = 0, length = 0, messageText }: ts.Diagnostic): void => {
    const span = { file: file?.fileName ?? path, start, end: start + length };
    const reason = ts.flattenDiagnosticMessageText(messageText, " ");
    report(diagnose("invalid-tsconfig", span, { reason }));
  };
  const parsed = ts.getParsedCommandLineOfConfigFile(path, undefined, {
    ...disk,
    getCurrentDirectory: () => dirname(path),
    onUnRecoverableConfigFileDiagnostic: complain,
  });
  const isSyntax = (code: number): boolean => code < 2000;
  for (const problem of parsed ? ts.getConfigFileParsingDiagnostics(parsed) : []) {
    if (isSyntax(problem.code) || fatalCodes.has(problem.code)) complain(problem);
  }
  return parsed;
}

/** Where it is not set, `strict` is on or off by the version of the user's TypeScript. */
export function isLax({ path, options }: Tsconfig): boolean {
  return path !== undefined && !(options.strictNullChecks ?? options.strict);
}

/** The options under which types are read: the user's, less whatever would lose information. */
export function analysisOptions({ path, options }: Tsconfig): ts.CompilerOptions {
  // The user's TypeScript is newer than ours, and an ES lib that we do not know would vanish.
  const platformLibs = options.lib?.filter((lib) => /^lib\.(dom|webworker)/.test(lib));
  return {
    ...(path === undefined && {
      module: ts.ModuleKind.Preserve,
      customConditions: ["node"],
      types: ["node"],
    }),
    ...options,
    lib: ["lib.esnext.d.ts", ...(platformLibs ?? ["lib.dom.d.ts"])],
    target: ts.ScriptTarget.ESNext,
    noLib: false,
    libReplacement: false,
    strictNullChecks: true,
    noEmit: true,
  };
}
