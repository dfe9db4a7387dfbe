import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile, ParseCache } from "../../src/compiler/compile.ts";
import { renderDiagnostics } from "../../src/compiler/diagnostics/render.ts";
import { makeProject, repository, run, writeFiles } from "../support/project.ts";

/** Shared, so that the lib files are parsed once for each test file. */
export const cache = new ParseCache();

export const everything = { modes: ["read", "write", "execute"], scopes: ["*"], logFile: devNull };

/** Compiles the project in a folder, with `generated` as its output. */
export function compileFolder(
  root,
  { servers = [{}], project = join(root, "tsconfig.json") } = {},
) {
  const config = {
    root,
    project: existsSync(project) ? project : undefined,
    servers: servers.map((server) => ({ ...server, out: join(root, server.out ?? "generated") })),
  };
  const compilation = compile(config, cache);
  const { diagnostics, inputs } = compilation;
  return {
    ...compilation,
    root,
    server: compilation.servers[0],
    codes: diagnostics.map(({ code }) => code),
    report: renderDiagnostics(diagnostics, { root, sources: inputs.files, color: false }),
  };
}

export function compileFiles(files, options = {}) {
  return compileFolder(makeProject(files), options);
}

/** Writes a compilation's files, unformatted. It throws the diagnostics of one that failed. */
export function writeOutput({ servers, report }) {
  if (servers.length === 0) throw new Error(report);
  for (const { config, files } of servers) {
    writeFiles(config.out, Object.fromEntries(files.map(({ path, text }) => [path, text])));
  }
}

export function importFile(...path) {
  return import(pathToFileURL(join(...path)).href);
}

/** Compiles these files and starts their server in this process, with all modes and scopes on. */
export async function loadServer(files, options = {}) {
  const compilation = compileFiles(files);
  writeOutput(compilation);
  const { createServer } = await importFile(compilation.root, "generated/server.ts");
  return createServer({ ...everything, ...options });
}

/** The text of every file under a folder, by relative path. */
export function readFolder(folder) {
  const paths = globSync("**/*", { cwd: folder }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

/** The errors that `tsc` finds in a project. Those in mcpgen's source, under its options, are no user's. */
export async function typeErrors(root, tsconfig = "tsconfig.json") {
  const tsc = join(repository, "node_modules/.bin/tsc");
  const { stdout, stderr } = await run(tsc, ["-p", tsconfig, "--pretty", "false"], { cwd: root });
  return (stdout + stderr)
    .split(/\n(?=\S)/)
    .filter((error) => error.trim() && !error.startsWith("../"));
}
