import { preview } from "../../build/build.ts";
import { loadConfig } from "../../build/config.ts";
import { BuildError, type Problems } from "../../build/problems.ts";
import { serverName } from "../project/files.ts";
import { checkBuild, checkGenerated, checkTests, checkTypes, type Compiled } from "./code.ts";
import { type Finding, type QualityReport, warning, worstOf } from "./report.ts";
import { checkDependencies, checkExampleConfig, checkHistory, checkSecrets } from "./repository.ts";
import { checkDescriptions, checkGuards, checkHostLimits, toolSizes } from "./surface.ts";
import type { NamedManifest } from "./surface.ts";

type Findings = Finding[] | Promise<Finding[]>;

/** Writes nothing in the project. */
export async function assess(root: string): Promise<QualityReport> {
  const { problems, compiled } = await compile(root);
  const servers = (compiled?.preview.compiled ?? []).map((server) => ({
    name: serverName(root, server),
    manifest: server.manifest,
  }));
  const dependencies = checkDependencies(root);

  const ifCompiled = (check: (compiled: Compiled) => Findings): Findings =>
    compiled ? check(compiled) : [warning("Not checked.", "Fix the build's errors first.")];
  const ifInstalled = (check: (compiled: Compiled) => Findings): Findings =>
    dependencies.length === 0
      ? ifCompiled(check)
      : [warning("Not checked.", "Install the dependencies first.")];
  const perServer = (check: (server: NamedManifest) => Iterable<Finding>): Findings =>
    ifCompiled(() => servers.flatMap((server) => [...check(server)]));

  const started: Record<string, Findings> = {
    build: checkBuild(root, problems),
    generated: ifCompiled(checkGenerated),
    types: ifInstalled(checkTypes),
    tests: ifInstalled(checkTests),
    secrets: checkSecrets(
      root,
      servers.map(({ manifest }) => manifest),
    ),
    dependencies,
    exampleConfig: checkExampleConfig(root),
    git: checkHistory(root),
    descriptions: perServer(checkDescriptions),
    guards: perServer(checkGuards),
    hostLimits: perServer(checkHostLimits),
  };
  const checks = await Promise.all(
    Object.entries(started).map(async ([name, pending]) => {
      const findings = await pending;
      return { name, status: worstOf(findings), findings };
    }),
  );
  const tools = servers.flatMap(toolSizes).toSorted((a, b) => b.bytes - a.bytes);
  return { status: worstOf(checks), checks, tools };
}

async function compile(root: string): Promise<{ problems: Problems; compiled?: Compiled }> {
  try {
    const config = await loadConfig(root);
    const result = await preview(config);
    return { problems: result, ...(result.ok && { compiled: { config, preview: result } }) };
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    return { problems: error.problems };
  }
}
