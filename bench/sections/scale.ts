import { RedisServer } from "../../tests/scale/support/redis.ts";
import { expect } from "../harness/answers.ts";
import { type Client, launch, type Route } from "../harness/client.ts";
import { compareStarts, drive, type Exchange, lineUp } from "../harness/load.ts";
import { options, serverScript } from "../harness/options.ts";
import type { Subject } from "../harness/process.ts";
import { buildServer, workload } from "../harness/project.ts";
import { mapValues, median, takeTurns } from "../harness/turns.ts";
import type { Row } from "../report/row.ts";
import { searching, searchProject } from "../workloads/search.ts";

export const title = "Workers, tasks and replicas";

const stdio: Route = { transport: "stdio", era: "legacy" };
const http: Route = { transport: "HTTP", era: "modern" };
/** A task runs far more code than a plain call, and V8 takes longer over it. */
const patient = { firstMs: 8000, laterMs: 1500, turnMs: 400, rounds: 7 };
const plain = searching(1);
const task = searching(1, "queued");

export async function* measure(): AsyncGenerator<Row> {
  const server = buildServer("scale", { ...searchProject(50), ...workload("scale") });
  const without = buildServer("scale-without", searchProject(50));
  const { time } = await compareStarts({ mcpgen: server, "neither tag": without }, 50, 21);
  const work = "Spawn to tool list, with `@task` and `@worker` but no Redis";
  yield { work, unit: "ms", figures: time, atMost: 1.05 };

  yield* besideWorker(server);
  await using redis = await RedisServer.start();
  const replica = { ...server, env: { MCPGEN_REDIS_URL: redis.url } };
  yield* againstBullmq(replica, redis);
  yield* onReplicas(server, replica);
  yield* loadOnRedis(replica, redis);
}

async function* besideWorker(server: Subject): AsyncGenerator<Row> {
  await using lineup = await lineUp({ mcpgen: server, "main thread": server }, stdio);
  const figures = await lineup.cpuPerCall({
    mcpgen: searching(1, "threaded"),
    "main thread": plain,
  });
  yield { work: "Server CPU per `@worker` call", unit: "µs", figures };

  await using client = await launch(server, http);
  await drive(client, plain, { calls: 30_000, ms: 3000, inFlight: 8 });
  const spin = { name: "spin", arguments: { ms: 500 } };
  const spinning = async () => {
    const spun = client.request("tools/call", spin);
    const started = performance.now();
    // The first samples are left out: the thread may not be at work yet.
    await medianLatency(client, plain, 100);
    const latency = await medianLatency(client, plain, 300);
    const reply = await spun;
    expect(!reply.result?.isError && performance.now() - started >= 500, reply);
    return latency;
  };
  await spinning();
  const latency = await takeTurns(
    { mcpgen: spinning, idle: () => medianLatency(client, plain, 300) },
    7,
  );
  const work = "Median latency of a plain HTTP call while a `@worker` spins";
  yield { work, unit: "µs", figures: latency, atMost: 2 };
}

async function* againstBullmq(replica: Subject, redis: RedisServer): AsyncGenerator<Row> {
  const bare = { args: [serverScript("bullmq")], env: { REDIS_URL: redis.url } };
  await using lineup = await lineUp({ mcpgen: replica, "bare BullMQ": bare }, stdio, patient);
  for (const inFlight of [32, 1]) {
    const figures = await lineup.cpuPerCall(task, inFlight);
    yield {
      work: `Server CPU per task on Redis, ${inFlight} at once`,
      unit: "µs",
      figures,
      atMost: 1.5,
    };
  }
  const trials = mapValues(lineup.clients, (client) => () => medianLatency(client, task, 200));
  const figures = await takeTurns(trials, 11);
  yield { work: "Median time from call to a task's result", unit: "µs", figures, atMost: 1.5 };
}

async function* onReplicas(server: Subject, replica: Subject): AsyncGenerator<Row> {
  await using stack = new AsyncDisposableStack();
  const start = async (subject: Subject) => stack.use(await launch(subject, http));
  const named = { ...replica, env: { ...replica.env, MCPGEN_NAME: "pair" } };
  const setups = {
    "no Redis": [await start(server)],
    "one replica": [await start(replica)],
    "two replicas": [await start(named), await start(named)],
  };
  for (const [what, exchange] of Object.entries({ "plain call": plain, task })) {
    const turn = (ms: number) =>
      mapValues(setups, (clients) => () => cpuPerCall(clients, exchange, ms));
    await takeTurns(turn(options.quick ? 500 : 5000), 1);
    const { "no Redis": alone = NaN, ...shared } = await takeTurns(turn(400), 5);
    for (const [setup, mcpgen] of Object.entries(shared)) {
      const work = `Server CPU per HTTP ${what}, ${setup} on Redis`;
      yield { work, unit: "µs", figures: { mcpgen, "no Redis": alone } };
    }
  }
}

async function* loadOnRedis(replica: Subject, redis: RedisServer): AsyncGenerator<Row> {
  await using client = await launch(replica, http);
  for (const [what, exchange] of Object.entries({ "plain call": plain, task })) {
    await drive(client, exchange, { calls: 1000, ms: 1000, inFlight: 32 });
    const before = await usageOf(redis);
    const calls = await drive(client, exchange, { calls: 10_000, ms: 3000, inFlight: 32 });
    const after = await usageOf(redis);
    const each = mapValues(after, (value, name) => (value - (before[name] ?? NaN)) / calls);
    const { scripts = NaN, commands = NaN, cpu = NaN } = each;
    const count = (value: number) => ({ mcpgen: Math.round(value) });
    yield { work: `Redis scripts per HTTP ${what}`, unit: "count", figures: count(scripts) };
    yield {
      work: `Redis commands per HTTP ${what}, scripts and their own commands included`,
      unit: "count",
      figures: count(commands),
    };
    yield { work: `Redis CPU per HTTP ${what}`, unit: "µs", figures: { mcpgen: cpu } };
  }
}

async function medianLatency(client: Client, exchange: Exchange, ms: number): Promise<number> {
  const samples: number[] = [];
  const timed: Exchange = async (_, n) => {
    const start = performance.now();
    await exchange(client, n);
    samples.push(1000 * (performance.now() - start));
  };
  await drive(client, timed, { calls: Infinity, ms, inFlight: 1 });
  return median(samples);
}

/** Of all the replicas together, which share 32 connections. */
async function cpuPerCall(clients: Client[], exchange: Exchange, ms: number): Promise<number> {
  const sum = async (parts: Promise<number>[]) =>
    (await Promise.all(parts)).reduce((a, b) => a + b);
  const cpu = () => sum(clients.map(async ({ server }) => (await server.usage()).cpu));
  const load = { calls: Infinity, ms, inFlight: 32 / clients.length };
  const before = await cpu();
  const calls = await sum(clients.map((client) => drive(client, exchange, load)));
  return ((await cpu()) - before) / calls;
}

async function usageOf(redis: RedisServer): Promise<Record<string, number>> {
  const info = String(await redis.command("info", "everything"));
  const read = (name: string) => Number(new RegExp(`^${name}([\\d.]+)`, "m").exec(info)?.[1] ?? 0);
  return {
    scripts: read("cmdstat_evalsha:calls="),
    commands: read("total_commands_processed:"),
    cpu: 1e6 * (read("used_cpu_sys:") + read("used_cpu_user:")),
  };
}
