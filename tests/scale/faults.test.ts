// Most of the time here is spent waiting for a dead replica to be missed, so the tests overlap.
import { describe, test } from "vitest";
import { clientKinds, connect, errorOf } from "../support/clients.ts";
import {
  accept,
  buildJobs,
  eventually,
  makeDesk,
  startProxy,
  startRedis,
  startReplica,
  taskClient,
} from "./support/cluster.ts";

const { main } = await buildJobs();

async function startCluster(settings = {}) {
  const desk = makeDesk();
  const redis = await startRedis();
  const start = () => startReplica(main, { ...desk.env, MCPGEN_REDIS_URL: redis.url, ...settings });
  const replicas = await Promise.all([start(), start()]);
  const proxy = await startProxy(replicas.map(({ url }) => url));
  return { desk, redis, start, replicas, proxy, client: taskClient(proxy.url) };
}

/** Starts tasks that wait for the gate: a write, a read and an idempotent write in turn. */
async function startTasks(client, count) {
  const tasks: { tool: string; label: string; id: string }[] = [];
  for (let n = 0; n < count; n++) {
    const tool = ["charge", "scan", "sync"][n % 3];
    const label = `${tool}-${n}`;
    tasks.push({
      tool,
      label,
      id: await eventually(() => client.start(tool, { label, gate: "gate" })),
    });
  }
  return tasks;
}

async function endsOf(client, tasks, desk) {
  const ends = [];
  for (const task of tasks) {
    ends.push({ ...task, ...(await client.settled(task.id)), runs: desk.runsOf(task.label) });
  }
  return ends;
}

describe.concurrent("faults", { timeout: 120_000 }, () => {
  test("kill -9 of a replica during 100 tasks", async ({ expect }) => {
    const { desk, replicas, client } = await startCluster();
    const tasks = await startTasks(client, 100);
    await eventually(() => expect(desk.size()).toBe(100));
    const [victim, survivor] = replicas;
    await victim.stop("SIGKILL");
    desk.open("gate");

    const ends = await endsOf(client, tasks, desk);
    const { hit, spared } = Object.groupBy(ends, ({ runs }) =>
      runs[0] === victim.pid ? "hit" : "spared",
    );
    expect(new Set(hit.map(({ tool }) => tool)).size).toBe(3);
    for (const end of spared)
      expect(end).toMatchObject({ status: "completed", runs: [survivor.pid] });
    for (const end of hit) {
      expect(end).toMatchObject(
        end.tool === "charge"
          ? {
              status: "failed",
              runs: [victim.pid],
              error: { message: expect.stringContaining("died") },
            }
          : {
              runs: [victim.pid, survivor.pid],
              result: { structuredContent: { label: end.label } },
            },
      );
    }
  });

  test("Redis goes down in mid-run, for longer than a job's lock", async ({ expect }) => {
    const { desk, redis, replicas, client } = await startCluster();
    const tasks = await startTasks(client, 12);
    const asker = await client.start("merge", { label: "asker", first: "gate" });
    await eventually(() => expect(desk.size()).toBe(13));
    await redis.command("save");
    await redis.kill();

    expect(errorOf(await client.call("ping"))).toBeUndefined();
    const direct = taskClient(replicas[0].url);
    const limited = await Promise.all(Array.from({ length: 7 }, () => direct.call("scarce")));
    expect(limited.filter((result) => errorOf(result)?.code === "rate_limited")).toHaveLength(2);
    for (const tool of ["scan", "erase"]) {
      expect(errorOf(await client.call(tool, { label: "refused" })).code).toBe("unavailable");
    }
    await expect(client.get(tasks[0].id)).rejects.toMatchObject({ data: { code: "unavailable" } });

    // The outage itself is what is tested: BullMQ's locks run out, and it offers the jobs again.
    await new Promise((resolve) => setTimeout(resolve, 4500));
    await redis.start();
    await Promise.all(replicas.map((replica) => replica.logged(/Redis is back/)));
    // Whoever takes one sees that it is running, and gives its place up again.
    const deliveries = () => redis.command("hget", `mcpgen:1:sample:jobs:${tasks[0].id}-0`, "ats");
    await eventually(async () => expect(Number(await deliveries())).toBeGreaterThan(2));
    desk.open("gate");
    for (const end of await endsOf(client, tasks, desk)) {
      expect([end.status, end.runs.length]).toEqual(["completed", 1]);
    }
    expect((await client.settled(await client.start("charge", { label: "new" }))).status).toBe(
      "completed",
    );
    expect(desk.runsOf("refused")).toEqual([]);

    // A write that ran through the restart, and asks only now, has nothing in doubt.
    expect((await client.settled(asker)).status).toBe("input_required");
    await client.update(asker, { city: accept({ city: "Oslo" }) });
    expect((await client.settled(asker)).status).toBe("completed");
  });

  test("Redis comes back from a snapshot in which a finished write is still queued", async ({
    expect,
  }) => {
    const { desk, redis, replicas, client } = await startCluster();
    await Promise.all(
      replicas.map(({ url }) => eventually(() => taskClient(url).start("scan", { label: "up" }))),
    );
    const meta = "mcpgen:1:sample:jobs:meta";
    const resume = async () => {
      await redis.command("hdel", meta, "paused");
      // Wakes a replica, which would otherwise look only every five seconds.
      await redis.command("zadd", "mcpgen:1:sample:jobs:marker", "0", "0");
    };
    await redis.command("hset", meta, "paused", "1");
    const tasks = await startTasks(client, 2);
    await redis.command("save");
    await resume();
    desk.open("gate");
    expect((await endsOf(client, tasks, desk)).map(({ status }) => status)).toEqual([
      "completed",
      "completed",
    ]);

    await redis.kill();
    await redis.start();
    await resume();
    const [write, read] = await endsOf(client, tasks, desk);
    expect([write.status, write.runs.length]).toEqual(["failed", 1]);
    expect(write.error.message).toContain("Redis restarted");
    expect([read.status, read.runs.length]).toEqual(["completed", 2]);
  });

  test("replicas restart one by one under connected clients", async ({ expect }) => {
    const { desk, start, replicas, proxy } = await startCluster({ MCPGEN_TASK_WAIT: "200ms" });
    const elicit = () => accept({ confirm: true });
    const clients = await Promise.all(clientKinds.map((kind) => connect(kind, proxy, { elicit })));
    for (const [index, replica] of replicas.entries()) {
      const labels = clientKinds.map((_, n) => `round-${index}-${n}`);
      const gate = `gate-${index}`;
      const pending = await Promise.all(
        clients.map((client, n) => client.call("charge", { label: labels[n], gate })),
      );
      proxy.urls = [proxy.urls[1]];
      const stopped = replica.stop();
      await eventually(() =>
        expect(fetch(new URL("/health", replica.url))).rejects.toThrow("fetch failed"),
      );
      desk.open(gate);
      expect(await stopped).toBe(0);
      proxy.urls.push((await start()).url);

      for (const [n, client] of clients.entries()) {
        const { taskId } = pending[n]._meta["mcpgen/task"];
        await eventually(async () =>
          expect((await client.call("task_result", { taskId })).structuredContent).toEqual({
            label: labels[n],
          }),
        );
        expect(desk.runsOf(labels[n])).toHaveLength(1);
        expect((await client.call("erase", { label: "asked" })).content[0].text).toBe("erased");
      }
    }
  });

  test("tasks that outlast a shutdown's grace are handed on, or fail", async ({ expect }) => {
    const desk = makeDesk();
    const env = {
      ...desk.env,
      MCPGEN_REDIS_URL: (await startRedis()).url,
      MCPGEN_TASK_WAIT: "50ms",
    };
    // On stdio the grace is short.
    const leaving = await connect("v1", { main, env });
    const tasks = [];
    for (const tool of ["charge", "scan", "sync"]) {
      const start = async () =>
        (await leaving.call(tool, { label: tool, gate: "gate" }))._meta["mcpgen/task"].taskId;
      tasks.push({ label: tool, id: await eventually(start) });
    }
    await eventually(() => expect(desk.size()).toBe(3));
    const heir = await startReplica(main, env);
    process.kill(leaving.transport.pid, "SIGTERM");
    await eventually(() => expect(desk.runsOf("aborted-charge")).toHaveLength(1));
    desk.open("gate");

    const [write, ...others] = await endsOf(taskClient(heir.url), tasks, desk);
    expect([write.status, write.runs.length]).toEqual(["failed", 1]);
    expect(write.error.message).toMatch(/shutting down.*may still happen/);
    for (const { status, runs } of others)
      expect([status, runs[1]]).toEqual(["completed", heir.pid]);
  });

  test("a replica that starts while Redis is down serves, and joins when it is back", async ({
    expect,
  }) => {
    const redis = await startRedis();
    await redis.kill();
    const url = redis.url.replace("//", "//default:a-long-password@");
    const [replica, brief] = await Promise.all(
      [1, 2].map(() => startReplica(main, { ...makeDesk().env, MCPGEN_REDIS_URL: url })),
    );
    const client = taskClient(replica.url);
    expect(errorOf(await client.call("ping"))).toBeUndefined();
    expect(errorOf(await client.call("scan", { label: "x" })).code).toBe("unavailable");
    expect(await brief.stop()).toBe(0);
    await redis.start();
    await replica.logged(/Redis is back/);
    expect((await client.settled(await client.start("scan", { label: "x" }))).status).toBe(
      "completed",
    );
    expect(replica.stderr()).not.toMatch(/a-long-password|"level":"error"/);
    expect(replica.stderr().match(/Redis is unreachable/g)).toHaveLength(1);
  });
});
