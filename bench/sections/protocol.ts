import { describeRoute, routes } from "../harness/client.ts";
import { compareStarts, lineUp } from "../harness/load.ts";
import { buildServer } from "../harness/project.ts";
import type { Row } from "../report/row.ts";
import {
  featuresProject,
  gettingPrompt,
  readingResource,
  reportingProgress,
} from "../workloads/features.ts";
import { peers } from "../workloads/peers.ts";
import { searching, searchProject } from "../workloads/search.ts";

export const title = "Resources, prompts and Context";

const exchanges = {
  "Resource read": readingResource,
  Prompt: gettingPrompt,
  "Call with Context and progress": reportingProgress,
};

export async function* measure(): AsyncGenerator<Row> {
  const mcpgen = buildServer("features", featuresProject());
  for (const route of routes) {
    await using lineup = await lineUp({ mcpgen, ...peers(["SDK 2"], 50, true) }, route);
    for (const [what, exchange] of Object.entries(exchanges)) {
      const figures = await lineup.cpuPerCall(exchange);
      yield { work: `${what}, ${describeRoute(route)}`, unit: "µs", figures, atMost: 1 };
    }
  }

  // The two should cost the same, and the target leaves a tenth for noise.
  const pair = { mcpgen, "tools only": buildServer("search-50", searchProject(50)) };
  const { time } = await compareStarts(pair, 50, 31);
  yield { work: "Spawn to tool list", unit: "ms", figures: time, atMost: 1.1 };

  await using lineup = await lineUp(pair, { transport: "stdio", era: "legacy" });
  await reportingProgress(lineup.clients.mcpgen!, 0); // Loads the SDK, which must not slow the rest.
  const figures = await lineup.cpuPerCall(searching(1));
  yield { work: "Plain call beside them, stdio", unit: "µs", figures, atMost: 1.1 };
}
