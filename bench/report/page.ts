import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { benchFolder, repository } from "../harness/options.ts";
import { chart } from "./chart.ts";
import type { Row } from "./row.ts";
import { table } from "./table.ts";

const page = join(repository, "docs/performance.md");

export function machine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()} with ${memory} GiB`;
  const peers = Object.keys(readPackage(benchFolder).dependencies).map(
    (name) => `\`${name}\` ${readPackage(join(benchFolder, "node_modules", name)).version}`,
  );
  return `Measured on ${hardware}, under ${type()} and Node ${process.versions.node}, with ${peers.join(", ")}.`;
}

/** Puts a section's table between its markers in the docs, and draws its chart if it has one. */
export async function publish(section: string, rows: readonly Row[]): Promise<void> {
  const blocks = { machine: machine(), [section]: table(rows) };
  let text = readFileSync(page, "utf8");
  for (const [name, block] of Object.entries(blocks)) {
    const between = new RegExp(`(?<=<!-- bench:${name} -->).*(?=<!-- /bench:${name} -->)`, "s");
    if (!between.test(text)) throw new Error(`${page} has no markers for bench:${name}.`);
    text = text.replace(between, () => `\n\n${block}\n\n`);
  }
  writeFileSync(page, await format(text, { ...(await resolveConfig(page)), filepath: page }));
  if (rows.some((row) => row.chart)) {
    writeFileSync(join(repository, "docs/performance.svg"), chart(rows));
  }
}

function readPackage(folder: string): { version: string; dependencies: object } {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}
