import { ts } from "../typescript.ts";
import type { FileGraph } from "./changes.ts";
import { createHost, type Reach } from "./host.ts";
import { isLib, rareLibNames } from "./libs.ts";
import type { Project } from "./project.ts";
import { analysisOptions } from "./tsconfig.ts";

/** Those to try, in order. */
export function reachesOf({ sources }: Project): Reach[] {
  return sources.ambient.length > 0 ? ["installed", "whole"] : ["own", "installed", "whole"];
}

const packageImport = /\b(from|import|require)\s*\(?\s*["'`](?!\.|node:|mcpgen["'/])/;

/** Whether types may come from elsewhere than the project, the platform and mcpgen. */
export function mayUseLibraries({ tsconfig, packages }: Project, program: ts.Program): boolean {
  const importsOne = ({ fileName, text }: ts.SourceFile): boolean =>
    !isLib(fileName) && !packages.isMcpgen(fileName) && packageImport.test(text);
  const { types = [] } = tsconfig.options;
  return types.some((name) => name !== "node") || program.getSourceFiles().some(importsOne);
}

export function createProgram(
  project: Project,
  reach: Reach,
): { program: ts.Program; graph: FileGraph } {
  const { sources, tsconfig } = project;
  const options = analysisOptions(tsconfig);
  if (reach === "own") {
    options.types = [];
    options.lib = ["lib.esnext.d.ts", "lib.signal.d.ts"];
  }
  // Last, so that they are loaded when all the other files are known.
  options.lib = [...(options.lib ?? []), ...rareLibNames];
  const candidates = [...sources.candidates.values(), sources.providing].flat();
  const host = createHost(project, reach, options);
  const program = ts.createProgram({
    rootNames: reach === "whole" ? sources.all : [...new Set([...sources.ambient, ...candidates])],
    options,
    projectReferences: tsconfig.references,
    host,
  });
  // An import may lead to another file than it resolved to: a referenced project's source.
  const loadedFor = (path: string): string => program.getSourceFile(path)?.fileName ?? path;
  const graph = new Map(
    program
      .getSourceFiles()
      .map((file) => [
        file.fileName,
        { file, imports: host.imports.get(file.fileName)?.map(loadedFor) ?? [] },
      ]),
  );
  return { program, graph };
}
