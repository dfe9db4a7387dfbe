import * as builds from "../harness/builds.ts";
import { describeRoute, launch, type Route } from "../harness/client.ts";
import { compareStarts, drive, lineUp, type Subjects } from "../harness/load.ts";
import type { Subject } from "../harness/process.ts";
import type { Era } from "../harness/protocol.ts";
import { buildServer, mcpgen } from "../harness/project.ts";
import { mapValues, takeTurns } from "../harness/turns.ts";
import type { Row } from "../report/row.ts";
import { peers, speaking, tmcpOnFetchServer, writtenOut } from "../workloads/peers.ts";
import { searching, searchProject } from "../workloads/search.ts";

export const title = "Start, calls and builds";

const generator = "ts-json-schema-generator";

export async function* measure(): AsyncGenerator<Row> {
  const small = buildServer("search-50", searchProject(50));
  const large = buildServer("search-500", searchProject(500));
  const subjects = (era: Era) => ({ mcpgen: small, ...peers(speaking[era], 50) });

  yield* starts(small, 50, { time: 0.5, memory: 1.1 });
  yield* starts(large, 500, { time: 0.6, memory: 1.25 });
  yield* firstCalls(subjects("legacy"));
  yield* stdioCalls(subjects("legacy"));
  yield* httpCalls(subjects("legacy"), "legacy");
  yield* httpCalls(subjects("modern"), "modern");
  yield* oneOffBuilds(small.cwd);
  yield await watchedBuild(large.cwd);
}

async function* starts(
  server: Subject & { cwd: string },
  tools: number,
  targets: { time: number; memory: number },
): AsyncGenerator<Row> {
  const looped = Object.entries(peers(speaking.legacy, tools)).map(
    ([name, peer]) => [`${name} in a loop`, peer] as const,
  );
  const fromSource = { "mcpgen from `.ts`": { args: ["src/generated/main.ts"], cwd: server.cwd } };
  const subjects = {
    mcpgen: server,
    ...fromSource,
    ...writtenOut(tools),
    ...Object.fromEntries(looped),
  };
  const { time, memory } = await compareStarts(subjects, tools, tools > 50 ? 7 : 15);
  const work = `Spawn to tool list, ${tools} tools`;
  yield { work, unit: "ms", figures: time, against: "tmcp", atMost: targets.time, chart: work };
  yield {
    work: `Memory then, ${tools} tools`,
    unit: "bytes",
    figures: memory,
    against: "bare",
    atMost: targets.memory,
  };
}

/** Most servers never reach the 30,000 calls after which V8 has finished compiling them. */
async function* firstCalls({ mcpgen, tmcp, bare }: Subjects): AsyncGenerator<Row> {
  const cases = [
    { transport: "stdio", what: "1 record", records: 1, calls: 2000, atMost: 0.5 },
    { transport: "stdio", what: "1,000 records", records: 1000, calls: 200, atMost: 0.4 },
    { transport: "HTTP", what: "1 record", records: 1, calls: 2000, atMost: 0.25 },
  ] as const;
  for (const { transport, what, records, calls, atMost } of cases) {
    const trials = mapValues({ mcpgen, tmcp, bare } as Subjects, (subject) => async () => {
      await using client = await launch(subject, { transport, era: "legacy" });
      const before = await client.server.usage();
      await drive(client, searching(records), {
        calls,
        ms: 60_000,
        inFlight: transport === "HTTP" ? 32 : 1,
      });
      return ((await client.server.usage()).cpu - before.cpu) / calls;
    });
    const work = `CPU per call, ${transport}, ${what}, first ${calls.toLocaleString("en")} calls`;
    yield { work, unit: "µs", figures: await takeTurns(trials, 7), against: "tmcp", atMost };
  }
}

async function* stdioCalls(subjects: Subjects): AsyncGenerator<Row> {
  await using lineup = await lineUp(subjects, { transport: "stdio", era: "legacy" });
  const cases = [
    { what: "1 record", records: 1, inFlight: 1, atMost: 0.5 },
    { what: "1 record, 32 in flight", records: 1, inFlight: 32, atMost: 0.5 },
    { what: "1,000 records", records: 1000, inFlight: 1, atMost: 0.4 },
  ];
  for (const { what, records, inFlight, atMost } of cases) {
    const work = `CPU per call, stdio, ${what}`;
    const figures = await lineup.cpuPerCall(searching(records), inFlight);
    yield {
      work,
      unit: "µs",
      figures,
      against: "tmcp",
      atMost,
      ...(inFlight === 1 && { chart: work }),
    };
  }
}

async function* httpCalls(subjects: Subjects, era: Era): AsyncGenerator<Row> {
  const route: Route = { transport: "HTTP", era };
  await using lineup = await lineUp({ ...subjects, ...tmcpOnFetchServer(50) }, route);
  const figures = await lineup.cpuPerCall(searching(1));
  const work = `CPU per call, ${describeRoute(route)}`;
  yield { work, unit: "µs", figures, against: "tmcp", atMost: 0.25, chart: work };
  const { mcpgen = NaN, bare = NaN } = figures;
  yield { work, unit: "µs", figures: { mcpgen, bare }, atMost: 1.5 };
}

async function* oneOffBuilds(root: string): AsyncGenerator<Row> {
  const peer = { [generator]: () => builds.generateSchemas(root).ms };
  const cold = await takeTurns({ mcpgen: () => builds.coldBuild(root).ms, ...peer }, 5);
  const work = "Build of 50 tools, no caches";
  yield { work, unit: "ms", figures: cold, atMost: 0.75, chart: work };

  builds.buildAfterEdit(root); // Fills the caches.
  const edited = await takeTurns({ mcpgen: () => builds.buildAfterEdit(root), ...peer }, 5);
  yield { work: "Build after one edit", unit: "ms", figures: edited, atMost: 0.5 };

  const idle = await takeTurns(
    { mcpgen: () => mcpgen(root, ["build"]).ms, "node -e 0": () => builds.emptyNode(root) },
    15,
  );
  yield { work: "Build with nothing to do", unit: "ms", figures: idle, atMost: 2.5 };
}

async function watchedBuild(root: string): Promise<Row> {
  await using watcher = await builds.watch(root);
  for (let warmUps = 0; warmUps < 2; warmUps++) await watcher.rebuild();
  const figures = await takeTurns(
    { mcpgen: () => watcher.rebuild(), [generator]: () => builds.generateSchemas(root).ms },
    9,
  );
  return { work: "Watch rebuild after one edit, 500 tools", unit: "ms", figures, atMost: 0.1 };
}
