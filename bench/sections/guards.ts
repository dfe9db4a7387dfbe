import { describeRoute, routes } from "../harness/client.ts";
import { lineUp } from "../harness/load.ts";
import { buildServer, workload } from "../harness/project.ts";
import type { Row } from "../report/row.ts";
import { behindJwt, behindKey } from "../workloads/guards.ts";
import { searching, searchProject } from "../workloads/search.ts";

export const title = "Auth, scopes, limits and logs";

export async function* measure(): AsyncGenerator<Row> {
  const server = buildServer("guarded", { ...searchProject(50), ...workload("guarded") });
  await using jwt = await behindJwt(server);
  const subjects = { unguarded: server, "a key": behindKey(server), "a JWT": jwt };

  for (const route of routes.filter(({ transport }) => transport === "HTTP")) {
    await using lineup = await lineUp(subjects, route);
    const cases = { guarded_read: "Read", guarded_write: "Logged write" };
    for (const [tool, what] of Object.entries(cases)) {
      const { unguarded = NaN, ...others } = await lineup.cpuPerCall({
        unguarded: searching(1, "open"),
        "a key": searching(1, tool),
        "a JWT": searching(1, tool),
      });
      for (const [auth, mcpgen] of Object.entries(others)) {
        const work = `${what} with ${auth}, ${describeRoute(route)}`;
        yield { work, unit: "µs", figures: { mcpgen, unguarded }, atMost: 1.2 };
      }
    }
  }
}
