import assert from "node:assert/strict";
import type { Query } from "./work.ts";

/** Prints the CPU time of one call, in microseconds. The first argument is the number of records. */
export async function timeInProcess(
  call: (name: string, input: Query) => Promise<unknown>,
): Promise<void> {
  const limit = Number(process.argv[2]);
  const calls = Math.ceil(60_000 / (1 + limit / 10));
  const batch = async () => {
    const before = process.cpuUsage();
    for (let n = 0; n < calls; n++) {
      const input: Query = { query: `query ${n}`, limit, status: "open", tags: ["red", "new"] };
      const found = (await call(`search_${n % 50}`, input)) as { query: string; hits: unknown[] };
      // A deep comparison would cost more than the call, and here it would be counted.
      assert.ok(found.query === input.query && found.hits.length === limit);
    }
    const { user, system } = process.cpuUsage(before);
    return (user + system) / calls;
  };
  await batch();
  console.log(await batch());
}
