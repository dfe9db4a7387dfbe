import { coldBuild } from "../harness/builds.ts";
import { lineUp, paces } from "../harness/load.ts";
import { options } from "../harness/options.ts";
import { buildServer, type Files, makeProject } from "../harness/project.ts";
import { mapValues, timeAndMemory } from "../harness/turns.ts";
import type { Row } from "../report/row.ts";
import * as features from "../workloads/features.ts";
import { searchProject } from "../workloads/search.ts";
import { sharedType, wideUnion } from "../workloads/shapes.ts";

export const title = "Growth with the size of the job";

interface Series {
  readonly noun: string;
  readonly sizes: readonly number[];
  readonly project: (size: number) => Files;
}

const series: Series[] = [
  { noun: "tools", sizes: options.quick ? [50, 500] : [50, 500, 5000], project: searchProject },
  { noun: "union members", sizes: [100, 1000], project: wideUnion },
  { noun: "levels that share a type", sizes: [2, 20], project: sharedType },
];

/** Each size is ten times the last, and should cost little over ten times as much. */
export async function* measure(): AsyncGenerator<Row> {
  yield* builds();
  yield* calls();
}

async function* calls(): AsyncGenerator<Row> {
  const mcpgen = buildServer("features", features.featuresProject());
  const route = { transport: "stdio", era: "legacy" } as const;
  await using lineup = await lineUp({ mcpgen, "a tenth": mcpgen }, route, paces.brisk);
  const inputs = [
    ["50 nested unions", features.sendingChain, 50],
    ["10,000 records", features.sendingRecords, 10_000],
    ["a tree of 10,000 nodes", features.echoingTree, 10_000],
    ["2 MB of bytes", features.echoingBytes, 2_000_000],
  ] as const;
  for (const [what, exchange, size] of inputs) {
    const figures = await lineup.cpuPerCall({
      mcpgen: exchange(size),
      "a tenth": exchange(size / 10),
    });
    yield { work: `CPU per call with ${what}`, unit: "µs", figures, atMost: 12 };
  }
}

async function* builds(): AsyncGenerator<Row> {
  for (const { noun, sizes, project } of series) {
    const label = (size: number) => `${size.toLocaleString("en")} ${noun}`;
    const roots = sizes.map((size) => [label(size), makeProject(`growth-${size}`, project(size))]);
    const trials = mapValues(Object.fromEntries(roots), (root: string) => () => coldBuild(root));
    const { time, memory } = await timeAndMemory(trials, noun === "tools" ? 1 : 3);

    for (const size of sizes.slice(1)) {
      const [large, small] = [label(size), label(size / 10)];
      const pair = (all: typeof time) => ({
        mcpgen: all[large] ?? NaN,
        [small]: all[small] ?? NaN,
      });
      yield { work: `Cold build of ${large}`, unit: "ms", figures: pair(time), atMost: 12 };
      yield { work: `Its peak memory, ${large}`, unit: "bytes", figures: pair(memory), atMost: 12 };
    }
  }
}
