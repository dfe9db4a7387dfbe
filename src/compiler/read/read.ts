// The first pass: from a project on disk to the model of its servers.
import { diagnose } from "../diagnostics/catalog.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { typeEntries } from "../diagnostics/entries/types.ts";
import type { Inputs, ProjectConfig, ServerConfig } from "../model/compilation.ts";
import type { Server, Target } from "../model/server.ts";
import { Claims } from "./comments/claims.ts";
import { reportStrays } from "./comments/strays.ts";
import { discover, type Discovered } from "./declarations/discover.ts";
import type { Reach } from "./project/host.ts";
import type { ParseCache } from "./project/parse-cache.ts";
import { createProgram, mayUseLibraries, reachesOf } from "./project/program.ts";
import { openProject, type Project } from "./project/project.ts";
import { hasTags } from "./project/sources.ts";
import { readTarget } from "./project/target.ts";
import { isLax } from "./project/tsconfig.ts";
import type { Reading } from "./reading.ts";
import { readServer } from "./server.ts";
import { createTypeReader } from "./types/reader.ts";
import { ts } from "./typescript.ts";

interface Model {
  readonly servers: readonly { readonly server: Server; readonly target: Target }[];
  readonly diagnostics: readonly Diagnostic[];
}

export function read(config: ProjectConfig, cache: ParseCache): Model & { inputs: Inputs } {
  const diagnostics: Diagnostic[] = [];
  const project = openProject(config, cache, (diagnostic) => diagnostics.push(diagnostic));
  let model: Model = { servers: [], diagnostics };
  for (const reach of diagnostics.length > 0 ? [] : reachesOf(project)) {
    const attempt = readProgram(project, reach);
    model = attempt;
    if (!attempt.doubtful) break;
  }
  return { ...model, inputs: project.disk.inputs };
}

function readProgram(project: Project, reach: Reach): Model & { doubtful: boolean } {
  const { program, graph } = createProgram(project, reach);
  const diagnostics: Diagnostic[] = [];
  let doubtful = false;
  const report = (diagnostic: Diagnostic): void => {
    diagnostics.push(diagnostic);
    // Any refusal of a type may come from a declaration that was left out.
    doubtful ||= reach === "own" && Object.hasOwn(typeEntries, diagnostic.code);
  };
  const partial = reach !== "whole";
  const lax = isLax(project.tsconfig);
  const usesLibraries = mayUseLibraries(project, program);
  const options = { report, partial, lax, usesLibraries };
  const types = createTypeReader(program, options);
  const checker = program.getTypeChecker();
  const doubt = (): void => void (doubtful = true);
  const reading: Reading = { project, program, checker, types, doubt, ...options };

  const claims = new Claims(reading);
  const { candidates } = project.sources;
  const files = [...new Set([...candidates.values()].flat())].flatMap(
    (path) => program.getSourceFile(path) ?? [],
  );
  for (const file of files.filter(({ text }) => hasTags(text))) reportSyntaxErrors(reading, file);
  if (diagnostics.length > 0) return { servers: [], diagnostics, doubtful: false };

  const found = new Map(files.map((file) => [file.fileName, discover(reading, claims, file)]));
  const servers = [...candidates].map(([config, paths]) => {
    const included = new Set(paths);
    const discovered = new Map(found.entries().filter(([path]) => included.has(path)));
    const memory = project.cache.memoryFor(`${config.out} ${reach}`);
    memory.moveTo(graph, settingOf(reading, config, discovered));
    const server = readServer(reading, claims, memory, config, discovered);
    return { server, target: readTarget(reading, server) };
  });
  reportStrays(reading, claims, files);
  return { servers, diagnostics, doubtful: doubtful || types.incomplete };
}

/** What a server's operations depend on, besides the files that they import. */
function settingOf(
  { program, project, lax }: Reading,
  config: ServerConfig,
  files: ReadonlyMap<string, Discovered>,
): string {
  const hasLinks = program.getSourceFiles().some(({ text }) => text.includes("{@link"));
  const linked = hasLinks ? [...files.values()].flatMap(({ exposed }) => exposed) : [];
  const names = linked.map(({ source, member, name }) => [source.name, member, name]);
  return JSON.stringify([project.root, config, program.getCompilerOptions(), lax, names]);
}

/** The parser's guess at broken code could move a tag, or drop one. */
function reportSyntaxErrors({ program, report }: Reading, file: ts.SourceFile): void {
  const [first] = program.getSyntacticDiagnostics(file);
  if (!first) return;
  const span = { file: file.fileName, start: first.start, end: first.start + first.length };
  const reason = ts.flattenDiagnosticMessageText(first.messageText, " ");
  report(diagnose("syntax-error", span, { reason }));
}
