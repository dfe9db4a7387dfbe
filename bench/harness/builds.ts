// Trials of building a project, for takeTurns.
import assert from "node:assert/strict";
import { globSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { editable } from "../workloads/search.ts";
import { node, weigh } from "./command.ts";
import { benchFolder, mcpgenBin } from "./options.ts";
import { NodeProcess } from "./process.ts";
import { mcpgen } from "./project.ts";

const schemaGenerator = join(benchFolder, "node_modules/.bin/ts-json-schema-generator");

export function emptyNode(root: string): number {
  return node(["-e", "0"], root).ms;
}

export function coldBuild(root: string): { ms: number; bytes: number } {
  for (const path of ["node_modules", "src/generated"]) {
    rmSync(join(root, path), { recursive: true, force: true });
  }
  // An empty compile cache too, or Node would find the one of the last run.
  const env = { NODE_COMPILE_CACHE: join(root, "node_modules/.cache/node") };
  const cost = weigh([mcpgenBin, "build"], root, env);
  assert.match(readFileSync(manifestOf(root), "utf8"), /"inputSchema"/);
  return cost;
}

export function buildAfterEdit(root: string): number {
  const marker = edit(root);
  const { ms } = mcpgen(root, ["build"]);
  assert.ok(readFileSync(manifestOf(root), "utf8").includes(marker), "The edit was not built.");
  return ms;
}

/** The peer is given the types alone, without the classes that use them. */
export function generateSchemas(
  root: string,
  path = "src/types/*.ts",
): { ms: number; bytes: number } {
  const out = join(root, "schemas.json");
  rmSync(out, { force: true });
  const flags = ["--no-type-check", "--tsconfig", "tsconfig.json", "--type", "*", "--out", out];
  const cost = weigh([schemaGenerator, "--path", path, ...flags], root);
  assert.match(readFileSync(out, "utf8"), /"properties"/);
  return cost;
}

/** Changes the first tool's schema, and gives the text that shows when the change has arrived. */
export function edit(root: string): string {
  const file = join(root, editable.path);
  const marker = `Edit ${crypto.randomUUID()}.`;
  const described = new RegExp(`${RegExp.escape(editable.text)}.*`);
  writeFileSync(file, readFileSync(file, "utf8").replace(described, `${editable.text} ${marker}`));
  return marker;
}

/** Starts `build --watch`. Each `rebuild` is timed from saving an edit until the output holds it. */
export async function watch(root: string) {
  mcpgen(root, ["build"]);
  const services = globSync(join(root, "src/generated/services/**/*.ts"));
  const edited = services.filter((file) => readFileSync(file, "utf8").includes("search_0:"));
  assert.equal(edited.length, 1);

  const watcher = new NodeProcess({ args: [mcpgenBin, "build", "--watch"], cwd: root });
  watcher.child.stdout.resume();
  await sleep(1000);
  return {
    async rebuild(): Promise<number> {
      await sleep(200); // Lets the last rebuild finish its own bookkeeping.
      const marker = edit(root);
      const start = performance.now();
      for (const file of [...edited, manifestOf(root)]) await untilItHolds(file, marker);
      return performance.now() - start;
    },
    [Symbol.asyncDispose]: () => watcher[Symbol.asyncDispose](),
  };
}

async function untilItHolds(file: string, text: string): Promise<void> {
  const deadline = performance.now() + 60_000;
  for (let seen = 0; performance.now() < deadline; await sleep(2)) {
    const { mtimeMs } = statSync(file);
    if (mtimeMs !== seen && readFileSync(file, "utf8").includes(text)) return;
    seen = mtimeMs;
  }
  throw new Error(`The edit did not reach ${file} in a minute.`);
}

function manifestOf(root: string): string {
  return join(root, "src/generated/manifest.json");
}
