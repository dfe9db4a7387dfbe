import assert from "node:assert/strict";
import { type Client, launch, type Route } from "./client.ts";
import { options } from "./options.ts";
import type { Subject } from "./process.ts";
import { mapValues, type Figures, takeTurns, timeAndMemory } from "./turns.ts";

/** Makes request number `n`, and throws unless the answer is right. */
export type Exchange = (client: Client, n: number) => Promise<void>;

export type Subjects = Readonly<Record<string, Subject>>;

/** Keeps `inFlight` exchanges going until either bound is reached, and gives how many ran. */
export async function drive(
  client: Client,
  exchange: Exchange,
  { calls, ms, inFlight }: { calls: number; ms: number; inFlight: number },
): Promise<number> {
  const deadline = performance.now() + ms;
  let started = 0;
  const lane = async () => {
    while (started < calls && performance.now() < deadline) await exchange(client, started++);
  };
  await Promise.all(Array.from({ length: inFlight }, lane));
  return started;
}

/** V8 is still compiling a server of 50 tools, and its cost still falling, until about here. */
const callsToWarmUp = 30_000;

/** The longest warm-up for a server's first exchange and for each later one, and the turns. */
export const paces = {
  thorough: { firstMs: 4000, laterMs: 800, turnMs: 50, rounds: 20 },
  brisk: { firstMs: 1000, laterMs: 400, turnMs: 40, rounds: 7 },
  quick: { firstMs: 500, laterMs: 150, turnMs: 150, rounds: 1 },
};

/** Several servers, running side by side on one route. */
export interface Lineup extends AsyncDisposable {
  readonly clients: Readonly<Record<string, Client>>;
  /** Each server's own CPU time per exchange, in microseconds. Give one for all, or one for each. */
  cpuPerCall(exchanges: Exchange | Record<string, Exchange>, inFlight?: number): Promise<Figures>;
}

export async function lineUp(
  subjects: Subjects,
  route: Route,
  pace = paces.thorough,
): Promise<Lineup> {
  await using stack = new AsyncDisposableStack();
  const clients: Record<string, Client> = {};
  for (const [name, subject] of Object.entries(subjects)) {
    clients[name] = stack.use(await launch(subject, route));
  }
  const running = stack.move();
  const { firstMs, laterMs, turnMs, rounds } = options.quick ? paces.quick : pace;
  let warmUpMs = firstMs;

  return {
    clients,
    async cpuPerCall(exchanges, inFlight = route.transport === "HTTP" ? 32 : 1) {
      const turn = (ms: number) =>
        mapValues(clients, (client, name) => async () => {
          const exchange = typeof exchanges === "function" ? exchanges : exchanges[name];
          assert.ok(exchange, `${name} has no exchange.`);
          const before = await client.server.usage();
          const calls = await drive(client, exchange, { calls: callsToWarmUp, ms, inFlight }).catch(
            (cause: unknown) => Promise.reject(new Error(`${name} failed.`, { cause })),
          );
          return ((await client.server.usage()).cpu - before.cpu) / calls;
        });
      await takeTurns(turn(warmUpMs), 1);
      warmUpMs = laterMs;
      return takeTurns(turn(turnMs), rounds);
    },
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

/** Gives each server's time from spawn to the whole tool list, and its resident memory then. */
export async function compareStarts(subjects: Subjects, tools: number, rounds: number) {
  const trials = mapValues(subjects, (subject, name) => async () => {
    const start = performance.now();
    await using client = await launch(subject, { transport: "stdio", era: "legacy" }, false);
    const { result } = await client.request("tools/list");
    const ms = performance.now() - start;
    const listed = result?.tools?.filter((tool) => /^search_\d/.test(tool.name));
    assert.equal(listed?.length, tools, `${name} did not list ${tools} search tools.`);
    return { ms, bytes: client.server.residentBytes() };
  });
  if (!options.quick) await timeAndMemory(trials, 1); // Fills the disk cache.
  return timeAndMemory(trials, rounds);
}
