// Works out how the user's project will compile and run the generated files.
import { posix } from "node:path";
import { withSlashes } from "../../model/paths.ts";
import { importsOf, type Server, type Target } from "../../model/server.ts";
import type { Reading } from "../reading.ts";
import { ts } from "../typescript.ts";
import { describeObstacle, findObstacles } from "./obstacles.ts";

export function readTarget(reading: Reading, server: Server): Target {
  const { tsconfig, packages, root } = reading.project;
  const { options, path } = tsconfig;
  const main = `${withSlashes(server.config.out)}/main.ts`;
  const isModulePackage = packages.nearest(main)?.type === "module";
  const followsPackage =
    options.module !== undefined &&
    options.module >= ts.ModuleKind.Node16 &&
    options.module <= ts.ModuleKind.NodeNext;
  const isCommonjs = followsPackage ? !isModulePackage : options.module === ts.ModuleKind.CommonJS;
  const importsSource =
    path === undefined ||
    Boolean(options.allowImportingTsExtensions || options.rewriteRelativeImportExtensions);

  const found = findObstacles(reading, importsOf(server));
  const obstacles = [
    !isModulePackage && 'Set "type": "module" in package.json.',
    isCommonjs && !followsPackage && 'Set "module": "nodenext" in the tsconfig.',
    !importsSource &&
      'Set "rewriteRelativeImportExtensions": true in the tsconfig, so that imports can end in .ts.',
    ...found.map((obstacle) => describeObstacle(obstacle, root)),
  ].filter((obstacle) => obstacle !== false);

  const emits = path !== undefined && !options.noEmit && !options.emitDeclarationOnly;
  const compiles = isCommonjs ? !options.verbatimModuleSyntax && !isModulePackage : isModulePackage;
  const links = !found.some(
    ({ kind }) => kind === "alias" || (kind === "extensionless" && !isCommonjs),
  );
  const compiledMain = emits && compiles && links && compiledPath(main, path, options);
  return {
    format: isCommonjs ? "commonjs" : "module",
    importsSource,
    hasNodeTypes:
      path === undefined || (options.types ?? []).some((name) => /^(node|\*)$/.test(name)),
    needsTypes: options.isolatedDeclarations === true,
    obstacles,
    ...(compiledMain && { compiledMain }),
  };
}

function compiledPath(
  source: string,
  tsconfig: string,
  { outDir, rootDir }: ts.CompilerOptions,
): string {
  const way = posix.relative(rootDir ?? posix.dirname(tsconfig), source);
  return (outDir ? posix.join(outDir, way) : source).replace(/\.ts$/, ".js");
}
