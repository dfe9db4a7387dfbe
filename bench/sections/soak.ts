import { expectFailure } from "../harness/answers.ts";
import { type Client, describeRoute, launch, routes } from "../harness/client.ts";
import { drive, type Exchange } from "../harness/load.ts";
import { options } from "../harness/options.ts";
import type { Subject } from "../harness/process.ts";
import { buildServer, workload } from "../harness/project.ts";
import type { Row } from "../report/row.ts";
import { refused } from "../workloads/features.ts";
import { searching, searchProject } from "../workloads/search.ts";

export const title = "Soak";

const scale = options.quick ? 0.05 : 1;
const search = searching(1);
const count = new Intl.NumberFormat("en");

/** Of each 200 calls, 180 are good. */
const mixed: Exchange = async (client, n) => {
  const call = (name: string, input = {}) =>
    client.request("tools/call", { name, arguments: input });
  const slot = (n * 37) % 200;
  if (slot < 180) return search(client, n);
  if (slot < 190) return refused(client, n);
  if (slot < 194) return expectFailure(await call("refuse", { n }), RegExp(`^refused: Call ${n} `));
  if (slot < 198) return expectFailure(await call("crash", { n }), /^tool_execution_failed/);
  if (slot < 199) return expectFailure(await call("overrun"), /^timeout/);
  return client.abandon("tools/call", { name: "linger", arguments: {} }, 5);
};

export async function* measure(): AsyncGenerator<Row> {
  const server = buildServer("soak", { ...searchProject(50), ...workload("soak") });
  const calls = (1_000_000 / routes.length) * scale;
  for (const route of routes) {
    await using client = await launch(server, route);
    const early = await heapAfter(client, mixed, calls / 5);
    const late = await heapAfter(client, mixed, calls - calls / 5);
    yield {
      work: `Heap after ${count.format(calls)} mixed calls, ${describeRoute(route)}`,
      unit: "bytes",
      figures: { mcpgen: late, "after a fifth": early },
      atMost: 1.1,
    };
  }
  yield await manyCallers(server, 100_000 * scale);
}

/** The window is an hour, so that only a bound, and not expiry, can keep the state small. */
async function manyCallers(server: Subject, callers: number): Promise<Row> {
  let made = 0;
  const headers = {
    get "x-caller"() {
      return `caller ${made++}`;
    },
  };
  const subject = { ...server, headers, env: { MCPGEN_RATE_LIMIT: "100/h" } };
  await using client = await launch(subject, { transport: "HTTP", era: "modern" });
  const before = (await client.server.usage(true)).heapBytes;
  const first = await heapAfter(client, search, callers);
  const second = await heapAfter(client, search, callers);
  return {
    work: `Heap after ${count.format(2 * callers)} different callers`,
    unit: "bytes",
    figures: { mcpgen: second, "after half": first, "at start": before },
    against: "after half",
    atMost: 1.1,
  };
}

async function heapAfter(client: Client, exchange: Exchange, calls: number): Promise<number> {
  const made = await drive(client, exchange, { calls, ms: 240_000, inFlight: 32 });
  if (made < calls) throw new Error(`Only ${made} of ${calls} calls ran in four minutes.`);
  return (await client.server.usage(true)).heapBytes;
}
