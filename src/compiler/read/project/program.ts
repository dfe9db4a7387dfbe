import { ts } from "../typescript.ts";
import type { Snapshot } from "./changes.ts";
import { isLib, libFolder, libText, rareLibNames } from "./libs.ts";
import type { Project } from "./project.ts";
import { analysisOptions } from "./tsconfig.ts";

/**
 * How much a program loads. Most of a build is the parsing of types that no tool mentions, so we
 * start small, and reach further only when a name does not resolve.
 *
 * - `own`: the tagged files, the project's files that they import, and the ES libs.
 * - `installed`: also libraries, platform types and ambient files, but not what mcpgen imports.
 * - `whole`: every file of the project, as `tsc` sees it.
 */
export type Reach = "own" | "installed" | "whole";

export function reachesOf({ sources }: Project): Reach[] {
  return sources.ambient.length > 0 ? ["installed", "whole"] : ["own", "installed", "whole"];
}

export function createProgram(
  project: Project,
  reach: Reach,
): { program: ts.Program; snapshot: Snapshot } {
  const { sources, tsconfig } = project;
  const options = analysisOptions(tsconfig);
  if (reach === "own") {
    options.types = [];
    options.lib = ["lib.esnext.d.ts", "lib.signal.d.ts"];
  }
  // Last, so that they are loaded when all the other files are known.
  options.lib = [...(options.lib ?? []), ...rareLibNames];
  const candidates = [...sources.candidates.values(), sources.providing].flat();
  const resolved = new Map<string, string[]>();
  const program = ts.createProgram({
    rootNames: reach === "whole" ? sources.all : [...new Set([...sources.ambient, ...candidates])],
    options,
    projectReferences: tsconfig.references,
    host: createHost(project, reach, options, resolved),
  });
  // An import may lead to another file than it resolved to: a referenced project's source.
  const loadedFor = (path: string): string => program.getSourceFile(path)?.fileName ?? path;
  const snapshot = new Map(
    program
      .getSourceFiles()
      .map((file) => [
        file.fileName,
        { file, imports: resolved.get(file.fileName)?.map(loadedFor) ?? [] },
      ]),
  );
  return { program, snapshot };
}

/** @param resolved - Receives the paths that each file's imports lead to. */
function createHost(
  project: Project,
  reach: Reach,
  options: ts.CompilerOptions,
  resolved: Map<string, string[]>,
): ts.CompilerHost {
  const { disk, packages, cache, root, tsconfig, sources } = project;
  const getCanonicalFileName = (path: string): string =>
    disk.useCaseSensitiveFileNames ? path : path.toLowerCase();
  const resolutions = ts.createModuleResolutionCache(root, getCanonicalFileName, options);
  const listed = new Set(sources.all);
  const loaded: string[] = [];

  const isFollowed = (specifier: string, from: string): boolean =>
    reach === "whole" ||
    specifier.startsWith(".") ||
    !packages.isMcpgen(from) ||
    /\/sdk(\.d)?\.ts$/.test(from);
  const isLoaded = (path: string): boolean =>
    reach !== "own" ||
    listed.has(path) ||
    !path.includes("/node_modules/") ||
    packages.isMcpgen(path);
  const isNamed = (names: RegExp): boolean =>
    reach !== "own" || loaded.some((text) => names.test(text));

  function textOf(path: string): string | undefined {
    if (isLib(path)) return libText(path, isNamed);
    const text = isLoaded(path) ? disk.readFile(path) : undefined;
    if (text !== undefined) loaded.push(text);
    return text;
  }

  const host: ts.CompilerHost &
    Pick<ts.WatchCompilerHost<never>, "useSourceOfProjectReferenceRedirect"> = {
    ...disk,
    useCaseSensitiveFileNames: () => disk.useCaseSensitiveFileNames,
    getCanonicalFileName,
    getCurrentDirectory: () => root,
    getNewLine: () => "\n",
    getDefaultLibLocation: () => libFolder,
    getDefaultLibFileName: () => `${libFolder}/lib.esnext.d.ts`,
    getModuleResolutionCache: () => resolutions,
    getParsedCommandLine: tsconfig.parseReferenced,
    useSourceOfProjectReferenceRedirect: () => true,
    writeFile: () => {},
    getSourceFile(path, parsing) {
      if (typeof parsing !== "object") return undefined;
      const text = textOf(path);
      return text === undefined ? undefined : cache.parse(path, text, parsing, options);
    },
    resolveModuleNameLiterals: (literals, from, reference, _, file) =>
      literals.map((literal) => {
        if (!isFollowed(literal.text, from)) return { resolvedModule: undefined };
        const used = reference?.commandLine.options ?? options;
        const mode = ts.getModeForUsageLocation(file, literal, used);
        const found = ts.resolveModuleName(
          literal.text,
          from,
          options,
          host,
          resolutions,
          reference,
          mode,
        );
        resolved.getOrInsert(from, []).push(found.resolvedModule?.resolvedFileName ?? "");
        return found;
      }),
  };
  return host;
}
