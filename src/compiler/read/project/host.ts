// Gives TypeScript the files of a program, as far as its reach goes, and says where imports lead.
import { ts } from "../typescript.ts";
import { isLib, libFolder, libText } from "./libs.ts";
import type { Project } from "./project.ts";
import { withoutInternals } from "./workspaces.ts";

/**
 * How much a program loads. Most of a build is the parsing of types that no tool mentions, so we
 * start small, and reach further only when a name does not resolve.
 *
 * - `own`: the tagged files, the project's files that they import, and the ES libs.
 * - `installed`: also libraries, platform types and ambient files, but not what mcpgen imports.
 * - `whole`: every file of the project, as `tsc` sees it.
 */
export type Reach = "own" | "installed" | "whole";

export interface Host
  extends
    ts.CompilerHost,
    Pick<ts.WatchCompilerHost<never>, "useSourceOfProjectReferenceRedirect"> {
  /** The paths that each file's imports have led to. */
  readonly imports: ReadonlyMap<string, readonly string[]>;
}

export function createHost(project: Project, reach: Reach, options: ts.CompilerOptions): Host {
  const { disk, packages, workspaces, cache, root, tsconfig } = project;
  const getCanonicalFileName = (path: string): string =>
    disk.useCaseSensitiveFileNames ? path : path.toLowerCase();
  const resolutions = ts.createModuleResolutionCache(root, getCanonicalFileName, options);
  const imports = new Map<string, string[]>();
  const textOf = textsWithin(project, reach);

  const isFollowed = (specifier: string, from: string): boolean =>
    reach === "whole" ||
    specifier.startsWith(".") ||
    !packages.isMcpgen(from) ||
    /\/sdk(\.d)?\.ts$/.test(from);

  function resolve(
    literal: ts.StringLiteralLike,
    file: ts.SourceFile,
    reference: ts.ResolvedProjectReference | undefined,
  ): ts.ResolvedModuleFull | undefined {
    const from = file.fileName;
    const used = reference?.commandLine.options ?? workspaces.optionsOf(from) ?? options;
    const mode = ts.getModeForUsageLocation(file, literal, used);
    // What the cache knows holds under the project's options, or a reference's.
    const known = reference || used === options ? resolutions : undefined;
    const found = ts.resolveModuleName(literal.text, from, used, host, known, reference, mode);
    return found.resolvedModule && toSource(project, found.resolvedModule);
  }

  const host: Host = {
    ...disk,
    imports,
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
        const resolvedModule = resolve(literal, file, reference);
        imports.getOrInsert(from, []).push(resolvedModule?.resolvedFileName ?? "");
        return { resolvedModule };
      }),
  };
  return host;
}

/** It stays a library, so that generated code never imports it by its path. */
function toSource(project: Project, module: ts.ResolvedModuleFull): ts.ResolvedModuleFull {
  const source = project.workspaces.sourceOf(module.resolvedFileName);
  if (!source || project.packages.isMcpgen(source)) return module;
  return { resolvedFileName: source, extension: ts.Extension.Ts, isExternalLibraryImport: true };
}

/** Gives the text of each file that is within the reach. */
function textsWithin(project: Project, reach: Reach): (path: string) => string | undefined {
  const { disk, packages, workspaces, sources } = project;
  const listed = new Set(sources.all);
  const loaded: string[] = [];
  const isWithin = (path: string): boolean =>
    reach !== "own" ||
    listed.has(path) ||
    !path.includes("/node_modules/") ||
    packages.isMcpgen(path);
  const isNamed = (names: RegExp): boolean =>
    reach !== "own" || loaded.some((text) => names.test(text));

  return (path) => {
    if (isLib(path)) return libText(path, isNamed);
    const text = isWithin(path) ? disk.readFile(path) : undefined;
    if (text === undefined) return undefined;
    loaded.push(text);
    const strips = !listed.has(path) && workspaces.optionsOf(path)?.stripInternal;
    return strips ? withoutInternals(path, text) : text;
  };
}
