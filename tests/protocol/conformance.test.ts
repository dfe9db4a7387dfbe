// The official suite, against the committed server, with no expected failures.
import { join } from "node:path";
import { expect, test } from "vitest";
import { startHttp } from "../support/clients.ts";
import { repository, run } from "../support/project.ts";

const suite = join(repository, "node_modules/.bin/conformance");
const main = join(repository, "generated/conformance/main.ts");
const { url } = await startHttp(main, { args: ["--modes", "read,write,execute"] });

/** It wants `$ref`, `allOf` and `if` in a schema, which mcpgen leaves out as many hosts refuse them. */
const unscored = "json-schema-2020-12";

test.concurrent.for([
  ["2025-11-25", 30],
  ["2026-07-28", 37],
])(
  "revision %s passes all %i scored scenarios",
  { timeout: 180_000 },
  async ([revision, total]) => {
    const args = [suite, "server", "--url", url, "--requirements", revision];
    const { status, stdout } = await run(process.execPath, args, { env: { NO_COLOR: "1" } });
    const [summary, others] = stdout.split("=== SUMMARY ===")[1].split("Not scored");
    const namesIn = (text, marks) =>
      [...text.matchAll(new RegExp(`[${marks}] ([\\w-]+)`, "g"))].map(([, name]) => name);
    const scored = new Set(namesIn(summary, "✓")).difference(new Set(namesIn(others, "✓✗")));
    expect(namesIn(summary, "✗")).toEqual([unscored]);
    expect(scored.size).toBe(total);
    expect(status).toBe(0);
  },
);
