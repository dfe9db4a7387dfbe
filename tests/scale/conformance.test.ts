import { join } from "node:path";
import { test } from "vitest";
import { startHttp } from "../support/clients.ts";
import { repository, run, scratchFolder } from "../support/project.ts";
import { startProxy, startRedis } from "./support/cluster.ts";

const redis = await startRedis();
const main = join(repository, "generated/conformance/main.ts");
const suite = join(repository, "node_modules/.bin/conformance");

test.concurrent.for([
  { revision: "2025-11-25", scored: 30, onTasks: 0 },
  { revision: "2026-07-28", scored: 37, onTasks: 10 },
])(
  "the official suite for $revision passes through a proxy in front of two replicas",
  { timeout: 180_000 },
  async ({ revision, scored, onTasks }, { expect }) => {
    const env = {
      MCPGEN_REDIS_URL: redis.url,
      MCPGEN_MODES: "read,write,execute",
      MCPGEN_NAME: revision,
    };
    const replicas = await Promise.all([1, 2].map(() => startHttp(main, { env })));
    const { url } = await startProxy(replicas.map((replica) => replica.url));
    const args = ["server", "--url", url, "--requirements", revision];
    const { status, stdout } = await run(suite, args, { cwd: scratchFolder() });

    const unscored = [...stdout.matchAll(/^ +. (\S+) \(.+\)$/gm)].map(([, name]) => name);
    const marks = [...stdout.matchAll(/^(✓|✗) (\S+): \d+ passed/gm)];
    const wanted = marks.filter(
      ([, , name]) => name.startsWith("tasks-") || !unscored.includes(name),
    );
    expect(wanted.filter(([, mark]) => mark !== "✓").map(([line]) => line)).toEqual([]);
    expect([status, wanted.length]).toEqual([0, scored + onTasks]);
  },
);
