import { join } from "node:path";
import { coldBuild, generateSchemas } from "../harness/builds.ts";
import { describeRoute, type Route, routes } from "../harness/client.ts";
import { node } from "../harness/command.ts";
import { compareStarts, type Exchange, lineUp, paces, type Subjects } from "../harness/load.ts";
import { options, serverScript } from "../harness/options.ts";
import { buildServer, copied, type Files, makeProject, workload } from "../harness/project.ts";
import { takeTurns } from "../harness/turns.ts";
import type { Row } from "../report/row.ts";
import * as features from "../workloads/features.ts";
import { behindJwt } from "../workloads/guards.ts";
import { peers, writtenOut } from "../workloads/peers.ts";
import { searching, searchProject } from "../workloads/search.ts";
import { bystanders, sharedType, wideUnion } from "../workloads/shapes.ts";

export const title = "Every interface, by gap to the best peer";
export const worstFirst = true;

const searches = { "1 record": searching(1), "1,000 records": searching(1000) };

/** What goes through every transport in both eras. */
const everywhere: Record<string, Exchange> = {
  ...searches,
  "1 record from an async method": searching(1, "search_later"),
  "Tool list": features.listing,
  Refusal: features.refused,
  "Resource read": features.readingResource,
  "5,000 records in": features.sendingRecords(5000),
  "1 MB of bytes in and out": features.echoingBytes(1_000_000),
};

/** What stresses the codecs, which are the same on every route. */
const shapes: Record<string, Exchange> = {
  "500 records in": features.sendingRecords(500),
  "100 kB of bytes in and out": features.echoingBytes(100_000),
  "1 value of a 200-member union": features.sendingEvents(1),
  "1,000 values of a 200-member union": features.sendingEvents(1000),
  "Tree of 100 nodes in and out": features.echoingTree(100),
  "Tree of 1,000 nodes in and out": features.echoingTree(1000),
};

export async function* measure(): AsyncGenerator<Row> {
  const embedding = { ...workload("embedded"), ...copied("servers/in-process.ts") };
  const mcpgen = buildServer("wide", { ...features.featuresProject(), ...embedding });
  const script = (name: string) => join(mcpgen.cwd, `dist/workloads/embedded/${name}.js`);
  const [tmcp, sdk] = [peers(["tmcp"], 50, true), peers(["SDK 2"], 50, true)];

  for (const route of routes) {
    const http = route.transport === "HTTP";
    const exchanges = !http && route.era === "modern" ? { ...everywhere, ...shapes } : everywhere;
    yield* calls({ mcpgen, ...tmcp, ...sdk }, route, exchanges);
    if (http) {
      yield* calls({ mcpgen: { args: [script("fetch")] }, ...tmcp }, route, searches, "fetch");
      const handler = { args: [script("node-handler")] };
      yield* calls({ mcpgen: handler, ...tmcp }, route, searches, "nodeHandler");
      await using jwt = await behindJwt(mcpgen);
      yield* calls({ mcpgen: jwt, ...tmcp }, route, { "1 record": searching(1) }, "a JWT");
    } else {
      yield* calls({ mcpgen: { args: [script("mount")] }, ...sdk }, route, searches, "mount");
    }
  }
  yield* executions(script("execute"), mcpgen.cwd);
  yield await manyTools(options.quick ? 500 : 5000);
  yield* builds();
}

async function* calls(
  subjects: Subjects,
  route: Route,
  exchanges: Record<string, Exchange>,
  through?: string,
): AsyncGenerator<Row> {
  await using lineup = await lineUp(subjects, route, paces.brisk);
  for (const [what, exchange] of Object.entries(exchanges)) {
    const work = [what, through, describeRoute(route)].filter(Boolean).join(", ");
    const inFlight = route.transport === "HTTP" ? 4 : 1;
    yield { work, unit: "µs", figures: await lineup.cpuPerCall(exchange, inFlight) };
  }
}

async function* executions(script: string, cwd: string): AsyncGenerator<Row> {
  for (const [what, records] of [
    ["1 record", "1"],
    ["1,000 records", "1000"],
  ] as const) {
    const trial = (file: string) => () =>
      Number(node([file, records], cwd, { BENCH_TOOLS: "50" }).stdout);
    const trials = { mcpgen: trial(script), tmcp: trial(serverScript("tmcp/receive")) };
    yield { work: `${what}, execute`, unit: "µs", figures: await takeTurns(trials, 3) };
  }
}

async function manyTools(tools: number): Promise<Row> {
  const mcpgen = buildServer("many-tools", searchProject(tools));
  const { tmcp: looped } = peers(["tmcp"], tools);
  const { time } = await compareStarts(
    { mcpgen, ...writtenOut(tools), "tmcp in a loop": looped! },
    tools,
    3,
  );
  return {
    work: `Spawn to tool list, ${tools.toLocaleString("en")} tools`,
    unit: "ms",
    figures: time,
    against: "tmcp",
  };
}

async function* builds(): AsyncGenerator<Row> {
  const projects: [string, Files, types: string][] = [
    ["500 tools", searchProject(500), "src/types/*.ts"],
    ["2,000 files with 5 tools", { ...searchProject(5), ...bystanders(2000) }, "src/types/*.ts"],
    ["a union of 1,000", wideUnion(1000), "src/events.ts"],
    ["a type shared at 20 levels", sharedType(20), "src/levels.ts"],
  ];
  for (const [what, files, types] of projects) {
    const root = makeProject("wide-build", files);
    const trials = {
      mcpgen: () => coldBuild(root).ms,
      "ts-json-schema-generator": () => generateSchemas(root, types).ms,
    };
    yield { work: `Cold build of ${what}`, unit: "ms", figures: await takeTurns(trials, 3) };
  }
}
