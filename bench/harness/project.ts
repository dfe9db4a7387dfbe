import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { node } from "./command.ts";
import { benchFolder, mcpgenBin, userFolder } from "./options.ts";
import type { Subject } from "./process.ts";
import { tsc } from "./setup.ts";

/** Contents by path. */
export type Files = Record<string, string>;

const tsconfig = {
  compilerOptions: {
    target: "esnext",
    module: "nodenext",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    rewriteRelativeImportExtensions: true,
    rootDir: "src",
    outDir: "dist",
  },
  include: ["src"],
};

/** Writes a user's project afresh, and gives its folder. */
export function makeProject(name: string, files: Files): string {
  const root = join(userFolder, "projects", name);
  rmSync(root, { recursive: true, force: true });
  const all: Files = {
    "package.json": JSON.stringify({ name, version: "1.0.0", type: "module" }),
    "tsconfig.json": JSON.stringify(tsconfig),
    ...files,
  };
  for (const [path, text] of Object.entries(all)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

export function mcpgen(root: string, args: string[], env?: Record<string, string>) {
  return node([mcpgenBin, ...args], root, env);
}

/** Builds a project, and compiles it to plain JavaScript in dist/, as the peers are. */
export function buildServer(name: string, files: Files): Subject & { cwd: string } {
  const root = makeProject(name, files);
  mcpgen(root, ["build"]);
  tsc([], root);
  return { args: [join(root, "dist/generated/main.js")], cwd: root };
}

/** Files of bench/ that match the patterns, at the same paths under a project's `src`. */
export function copied(...patterns: string[]): Files {
  return Object.fromEntries(
    globSync(patterns, { cwd: benchFolder }).map((path) => [
      `src/${path}`,
      readFileSync(join(benchFolder, path), "utf8"),
    ]),
  );
}

/** A folder of bench/workloads, as part of a project. */
export function workload(name: string): Files {
  return copied(`workloads/${name}/**/*.ts`);
}
