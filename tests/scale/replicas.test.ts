import { expect, test } from "vitest";
import { concurrency } from "../../src/serve/store/task-queue.ts";
import { failure } from "../../src/serve/tasks/task.ts";
import { startIssuer } from "../serve/issuer.ts";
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

const options = `import type { ServerOptions } from "mcpgen";
  /** @provide */
  export function options(/** @env GUARDED */ isGuarded = false): ServerOptions {
    if (!isGuarded) return {};
    return { auth: (request) => ({ id: "ann", claims: { raw: request.headers.get("authorization") } }) };
  }`;
const [{ main }, redis] = await Promise.all([
  buildJobs({ "src/options.ts": options }),
  startRedis(),
]);
const desk = makeDesk();
const env = { ...desk.env, MCPGEN_REDIS_URL: redis.url, MCPGEN_CONFIRM: "token" };
const [a, b] = await Promise.all([startReplica(main, env), startReplica(main, env)]);
const proxy = await startProxy([a.url, b.url]);

test("one rate limit holds across replicas", async () => {
  const client = await connect("v2 modern", proxy);
  const results = [];
  for (let n = 0; n < 12; n++) results.push(await client.call("scarce", {}));
  const pids = results.flatMap(({ structuredContent }) => structuredContent?.result ?? []);
  expect([pids.length, new Set(pids).size]).toEqual([5, 2]);
  expect(errorOf(results.at(-1)).code).toBe("rate_limited");
});

test.each(clientKinds)(
  "a %s client is asked by one replica, and answers the other",
  async (kind) => {
    const label = crypto.randomUUID();
    const client = await connect(kind, proxy, { elicit: () => accept({ confirm: true }) });
    expect((await client.call("erase", { label })).content[0].text).toBe("erased");
    expect(desk.runsOf(label)).toHaveLength(1);
  },
);

test("a confirmation is used once, though it is sent to both replicas at once", async () => {
  const [one, other] = [taskClient(a.url), taskClient(b.url)];
  const args = { label: "once" };
  const { inputRequests, requestState } = await one.call("erase", args);
  const inputResponses = { [Object.keys(inputRequests)[0]]: accept({ confirm: true }) };
  const answer = (client) => client.call("erase", args, { inputResponses, requestState });
  await Promise.allSettled([other, one, other, one].map(answer));
  expect(desk.runsOf("once")).toHaveLength(1);
});

test("a change on one replica is announced by the other", async () => {
  const heard = Promise.withResolvers();
  const prepare = (client) =>
    client.setNotificationHandler("notifications/tools/list_changed", heard.resolve);
  const client = await connect("v2 modern", b, { prepare });
  await client.listen({ toolsListChanged: true });
  await taskClient(a.url).call("hide", { pattern: "ping" });
  expect(await heard.promise).toMatchObject({ method: "notifications/tools/list_changed" });
});

test("a server of another name shares nothing, and a replica leaves a tool that it lacks", async () => {
  const named = { ...env, MCPGEN_NAME: "another" };
  const [writer, reader] = await Promise.all([
    startReplica(main, named),
    startReplica(main, { ...named, MCPGEN_MODES: "read" }),
  ]);
  const client = taskClient(writer.url);
  expect(errorOf(await client.call("scarce"))).toBeUndefined();
  for (const label of ["w1", "w2", "w3", "w4"]) {
    const id = await client.start("charge", { label });
    expect((await taskClient(reader.url).settled(id)).status).toBe("completed");
    expect(desk.runsOf(label)).toEqual([writer.pid]);
    await expect(taskClient(a.url).get(id)).rejects.toMatchObject({ code: -32602 });
  }
  await Promise.all([writer.stop(), reader.stop()]);
});

let guarded;

/** Two replicas whose own `auth` function puts the token in the caller's claims. */
function startGuarded() {
  const own = { ...env, MCPGEN_NAME: "guarded", GUARDED: "true" };
  return Promise.all([1, 2].map(() => startReplica(main, own)));
}

test("Redis holds no token, and all that it holds has a format number and expires", async () => {
  const replicas = await (guarded ??= startGuarded());
  const sent = await redis.monitor();
  const client = taskClient(replicas[0].url, { key: "hunter2" });
  const asking = await client.settled(await client.start("interview"));
  const running = await client.start("scan", { label: "open", gate: "never" });
  await eventually(() => expect(desk.runsOf("open")).toEqual([replicas[0].pid]));
  expect(sent.join()).toContain(asking.taskId);
  expect(sent.join()).not.toContain("hunter2");

  const expiries = `local all = redis.call("KEYS", "*")
    for n, key in ipairs(all) do all[n] = { key, redis.call("PTTL", key) } end
    return all`;
  await eventually(async () => {
    const keys = await redis.command("eval", expiries, "0");
    expect(keys.length).toBeGreaterThan(10);
    expect(keys.filter(([key, ttl]) => !key.startsWith("mcpgen:1:") || ttl === -1)).toEqual([]);
  });
  await client.cancel(running);

  // The method still has the claims, on the replica that kept them.
  for (let n = 0; n < 3; n++) {
    const { result } = await client.settled(await client.start("whoami"));
    expect(result.content[0].text).toBe('ann {"raw":"Bearer hunter2"}');
  }
});

test("a task waits for the busy replica that holds its claims, and fails once that is gone", async () => {
  const [holder, other] = await (guarded ??= startGuarded());
  const client = taskClient(holder.url, { key: "hunter2" });
  for (let n = 0; n < concurrency; n++)
    await client.start("scan", { label: "busy", gate: "never" });
  await eventually(() => expect(desk.runsOf("busy")).toHaveLength(concurrency));
  const id = await client.start("whoami");

  // As if the other replica had been passing it on for a minute.
  const addDeliveries = (count) =>
    redis.command("hincrby", `mcpgen:1:guarded:jobs:${id}-0`, "ats", count);
  const delivered = await addDeliveries("300");
  await eventually(async () => expect(await addDeliveries("0")).toBeGreaterThan(delivered + 1));
  expect((await client.get(id)).status).toBe("working");

  await holder.stop("SIGKILL");
  await redis.command("del", ...(await redis.command("keys", "mcpgen:1:guarded:value:holder:*")));
  const { error } = await taskClient(other.url, { key: "hunter2" }).settled(id);
  expect(error.message).toContain("The replica that accepted whoami is gone");
  await other.stop("SIGKILL");
});

test("a call whose task another replica has ended hears that end, and no cancellation", async () => {
  const { url } = await startReplica(main, { ...env, MCPGEN_NAME: "ousted" });
  const client = await connect("v2 modern", { url });
  const started = Promise.withResolvers();
  const pending = client.call("drip", {}, { onprogress: started.resolve });
  await started.promise;
  const [key] = await redis.command("keys", "mcpgen:1:ousted:task:*");
  const task = JSON.parse(await redis.command("hget", key, "task"));
  const ended = { ...task, revision: 1e6, end: failure("Taken for dead.") };
  await redis.command("hset", key, "revision", "1000000", "task", JSON.stringify(ended));
  expect(errorOf(await pending).message).toBe("Taken for dead.");
});

test("a JWT's claims travel with a task, and the token does not", async () => {
  const issuer = await startIssuer();
  const own = { ...env, MCPGEN_NAME: "signed", MCPGEN_AUTH: JSON.stringify({ jwt: issuer.jwt }) };
  const { url } = await startReplica(main, own);
  const sent = await redis.monitor();
  for (const claims of [{ team: "travels" }, { access_token: "stays-here" }]) {
    const key = await issuer.sign(claims);
    const client = taskClient(url, { key });
    const { result, taskId } = await client.settled(await client.start("whoami"));
    expect(JSON.parse(result.content[0].text.replace("ada ", ""))).toMatchObject(claims);
    const job = await eventually(() =>
      sent.find((line) => line.includes(`"id":"${taskId}-0"`)).toString(),
    );
    expect([job.includes("travels"), job.includes("stays-here")]).toEqual([
      "team" in claims,
      false,
    ]);
    expect(sent.join()).not.toContain(key.split(".")[2]);
  }
  issuer.close();
});

test("without redisUrl, none of the Redis libraries is loaded", async () => {
  const spy = `import { registerHooks } from "node:module";
    registerHooks({ load: (url, context, next) => (console.error("loaded", url), next(url, context)) });`;
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS} --import=data:text/javascript,${encodeURIComponent(spy)}`;
  const replica = await startReplica(main, { ...desk.env, NODE_OPTIONS });
  expect(replica.stderr()).not.toMatch(/tasks\/tasks|workerpool/);
  const client = taskClient(replica.url);
  await client.settled(await client.start("scan", { label: "local" }));
  await replica.logged(/memory-queue/);
  expect(replica.stderr()).not.toMatch(/redis|bullmq|rate-limiter/);
});
