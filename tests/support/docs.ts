import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { expect } from "vitest";
import { repository } from "./project.ts";

/** Holds a page's first table to these rows. `vitest run -u` rewrites it. */
export async function expectTable(page, [header, ...rows]) {
  const path = join(repository, page);
  const table = [header, header.map(() => "-"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`)
    .join("");
  const text = readFileSync(path, "utf8").replace(/(^\|.*\n)+/m, () => table);
  await expect(
    await format(text, { ...(await resolveConfig(path)), filepath: path }),
  ).toMatchFileSnapshot(path);
}
