// One set of tests for both stores. With Redis, `a` and `b` are two replicas; in memory, one.
import { afterAll, describe, expect, test, vi } from "vitest";
import { MemoryQueue } from "../../src/serve/store/memory-queue.ts";
import { openStore } from "../../src/serve/store/open.ts";
import {
  concurrency,
  retentionMs,
  type Queued,
  type Work,
} from "../../src/serve/store/task-queue.ts";
import { eventually, startRedis } from "./support/cluster.ts";

const redis = await startRedis();
const opened = new AsyncDisposableStack();
afterAll(() => opened.disposeAsync());

const open = (redisUrl, name = crypto.randomUUID()) =>
  opened.use(openStore({ settings: { redisUrl, name }, log: { write() {} } }));

const room = { perOwner: 2, inAll: 3 };
const task = (id, owner = "ann") => ({ id, owner, revision: 0 });
const ended = (record) => ({ ...record, revision: record.revision + 1, end: {} });

describe.each(["memory", "Redis"])("in %s", (kind) => {
  async function replicas() {
    const name = crypto.randomUUID();
    const a = open(kind === "Redis" ? redis.url : undefined, name);
    const b = kind === "Redis" ? open(redis.url, name) : a;
    await eventually(() => Promise.all([a.get("up"), b.get("up")]));
    return [a, b];
  }
  async function queues() {
    const [a, b] = await replicas();
    const first = opened.use(await a.openQueue());
    return [first, a === b ? first : opened.use(await b.openQueue())];
  }

  test("a value is shared, taken once, and expires", async () => {
    const [a, b] = await replicas();
    await a.put("ticket", { n: [1, null] }, 60_000);
    expect(await b.get("ticket")).toEqual({ n: [1, null] });
    const taken = await Promise.all([a, b, a, b].map((store) => store.take("ticket")));
    expect(taken.filter(Boolean)).toEqual([{ n: [1, null] }]);
    await a.put("brief", 1, 20.5);
    await eventually(async () => expect(await b.get("brief")).toBeUndefined());
  });

  test("one caller's flood does not push out another's value", async () => {
    const [a] = await replicas();
    await a.put("ticket", 1, 60_000, "ann");
    for (let n = 0; n < (kind === "Redis" ? 100 : 60_000); n++)
      await a.put(`${n}`, 0, 60_000, "bob");
    expect(await a.get("ticket")).toBe(1);
  });

  test("one limit holds for each caller, until its window ends", async () => {
    const [a, b] = await replicas();
    const rate = { calls: 3, windowMs: 60_000 };
    const limiters = [...new Set([a, b])].map((store) => store.limiter("tool", rate));
    const waits = await Promise.all(
      Array.from({ length: 10 }, async (_, n) => limiters[n % limiters.length]("ann")),
    );
    expect(waits.filter((wait) => wait === 0)).toHaveLength(3);
    expect(Math.max(...waits)).toBeLessThanOrEqual(60_000);
    expect(await limiters[0]("bob")).toBe(0);

    const brief = a.limiter("brief", { calls: 1, windowMs: 150 });
    const [first, second] = await Promise.all([brief("ann"), brief("ann")]);
    expect([first, second > 0 && second <= 150]).toEqual([0, true]);
    await eventually(async () => expect(await brief("ann")).toBe(0));
  });

  test("replicas agree on a signing key", async () => {
    const keys = await Promise.all((await replicas()).map((store) => store.signingKey()));
    expect(keys[0]).toHaveLength(32);
    expect(keys[1]).toEqual(keys[0]);
  });

  test("a message reaches each subscriber once, though they have only just subscribed", async () => {
    const [a, b] = await replicas();
    const heard = [];
    const unsubscribe = a.subscribe("news", (message) => heard.push(["a", message]));
    b.subscribe("news", (message) => heard.push(["b", message]));
    a.publish("news", 1);
    unsubscribe();
    a.publish("news", 2);
    await eventually(() => expect(heard.join(" ")).toBe("a,1 b,1 b,2"));
  });

  test("of two changes to one revision of a task, one is stored", async () => {
    const [a, b] = await queues();
    await a.create(task("t"), room);
    const changes = ["x", "y"].map((by) => ({ ...task("t"), revision: 1, by }));
    const results = await Promise.all([a.swap(changes[0]), b.swap(changes[1])]);
    expect(results.filter((result, n) => result === changes[n])).toHaveLength(1);
    expect(results[0]).toEqual(results[1]);
    await a.remove(task("t"));
    expect([await b.read("t"), await b.swap(ended(changes[0]))]).toEqual([undefined, undefined]);
  });

  test("an ended task never changes, even for one who has its revision", async () => {
    const [a, b] = await queues();
    await a.create(task("t"), room);
    const end = await a.swap(ended(task("t")));
    expect(await b.swap({ ...task("t"), revision: 2 })).toEqual(end);
  });

  test("open tasks are bounded for each owner and in all", async () => {
    const [a, b] = await queues();
    await Promise.all([a.create(task("1"), room), b.create(task("2"), room)]);
    await expect(a.create(task("3"), room)).rejects.toThrow("You have 2 unfinished tasks");
    await a.create(task("4", "bob"), room);
    await expect(b.create(task("5", "bob"), room)).rejects.toThrow("The server has 3");
    await b.swap(ended(task("1")));
    await a.create(task("3"), room);
    expect(await b.read("3")).toEqual(task("3"));
  });

  test("jobs that are not withdrawn run once each, in order, and only so many at once", async () => {
    const [a, b] = await queues();
    const ids = Array.from({ length: concurrency + 5 }, (_, n) => `job-${n}`);
    for (const id of ["withdrawn", ...ids, ids[0]]) await a.add({ id });
    await b.withdraw("withdrawn");
    const started = [];
    const gate = Promise.withResolvers();
    b.work(({ id }) => (started.push(id), gate.promise));
    await eventually(() => expect(started).toHaveLength(concurrency));
    await b.read("a round trip later");
    expect(started).toHaveLength(concurrency);
    gate.resolve("done");
    await eventually(() => expect(started).toHaveLength(ids.length));
    expect(started.slice(0, concurrency)).toEqual(ids.slice(0, concurrency));
    expect(new Set(started).size).toBe(ids.length);
  });
});

describe("in memory", () => {
  test("a task expires, an ended one sooner, and its room is free again", async () => {
    using _ = { [Symbol.dispose]: () => vi.useRealTimers() };
    vi.useFakeTimers({ toFake: ["Date"] });
    const queue = new MemoryQueue();
    for (const id of ["open", "ended"]) await queue.create(task(id), room);
    await queue.swap(ended(task("ended")));
    vi.advanceTimersByTime(retentionMs.ended);
    expect([await queue.read("open"), await queue.read("ended")]).toEqual([
      task("open"),
      undefined,
    ]);
    vi.advanceTimersByTime(retentionMs.open);
    await queue.create(task("new"), { perOwner: 1, inAll: 1 });
  });

  test("a result gives way to new tasks only once it has been fetched", async () => {
    const queue = new MemoryQueue(1000);
    await queue.create(task("big"), room);
    await queue.swap({ ...ended(task("big")), result: "x".repeat(1000) });
    expect((await queue.read("big")).result).toHaveLength(1000);
    await expect(queue.create(task("next"), room)).rejects.toThrow("nobody has fetched");
    queue.markFetched("big");
    await queue.create(task("next"), room);
  });

  test.each(["is fetched", "is dropped", "expires"])(
    "tasks wait while results fill the memory, until one %s",
    async (how) => {
      using _ = { [Symbol.dispose]: () => vi.useRealTimers() };
      vi.useFakeTimers({ toFake: ["Date"] });
      const queue = new MemoryQueue(1000);
      const work = vi.fn<Work<Queued>>(async () => "done");
      queue.work(work);
      for (const id of ["big", "next"]) await queue.create(task(id), room);
      await queue.swap({ ...ended(task("big")), result: "x".repeat(1000) });
      await queue.add({ id: "next" });
      await new Promise(setImmediate);
      expect(work).not.toHaveBeenCalled();
      if (how === "is fetched") queue.markFetched("big");
      else if (how === "is dropped") await queue.remove(task("big"));
      else await (vi.advanceTimersByTime(retentionMs.ended), queue.read("next"));
      await new Promise(setImmediate);
      expect(work).toHaveBeenCalledOnce();
    },
  );
});

describe("one Redis", () => {
  test("keeps servers apart by name, and by database", async () => {
    const stores = [open(redis.url, "a"), open(redis.url, "a:value"), open(`${redis.url}/1`, "a")];
    const twin = open(redis.url, "a");
    await eventually(() => Promise.all([...stores, twin].map((store) => store.get("up"))));
    const heard = [];
    [...stores, twin].forEach((store, n) => store.subscribe("news", () => heard.push(n)));
    await stores[0].put("value:x", 1, 60_000);
    stores[0].publish("news", null);
    await eventually(() => expect(heard).toContain(3));
    expect([await stores[1].get("x"), await stores[2].get("value:x")]).toEqual([
      undefined,
      undefined,
    ]);
    expect(heard).toEqual([0, 3]);
  });

  test("skips a job that expired in the line, renews one that runs, and keeps neither", async () => {
    const store = open(redis.url, "old");
    await eventually(() => store.get("up"));
    const queue = opened.use(await store.openQueue());
    const key = (name) => `mcpgen:1:old:jobs:${name}`;
    for (const id of ["expired", "long"]) await queue.add({ id });
    await eventually(async () =>
      expect(await redis.command("pttl", key("long"))).toBeGreaterThan(0),
    );
    await redis.command("del", key("expired"));
    await redis.command("pexpire", key("long"), "600000");
    const gate = Promise.withResolvers();
    const work = vi.fn<Work<Queued>>(() => gate.promise);
    queue.work(work);
    await eventually(async () =>
      expect(await redis.command("pttl", key("long"))).toBeGreaterThan(600_000),
    );
    gate.resolve("done");
    const left = ["expired", "long", "completed", "failed", "active"].map(key);
    await eventually(async () => expect(await redis.command("exists", ...left)).toBe(0));
    expect(work.mock.calls).toEqual([[{ id: "long" }, 1]]);
  });

  test("that is full is logged once, not for each command", async () => {
    const write = vi.fn<(level: string, message: string) => void>();
    const store = opened.use(
      openStore({ settings: { redisUrl: redis.url, name: "full" }, log: { write } }),
    );
    await eventually(() => store.get("up"));
    await redis.command("config", "set", "maxmemory", "1");
    const puts = await Promise.allSettled([1, 2, 3].map((n) => store.put("x", n, 1000)));
    await redis.command("config", "set", "maxmemory", "0");
    expect(puts.map(({ reason }) => reason.code)).toEqual(Array(3).fill("unavailable"));
    expect(write.mock.calls.filter(([, message]) => message.includes("refused"))).toHaveLength(1);
  });

  test("that is emptied gets the signing key back", async () => {
    const store = open(`${redis.url}/2`);
    const key = await eventually(() => store.signingKey());
    await redis.command("flushall");
    expect(await store.signingKey()).toEqual(key);
  });

  test("that restarts from a snapshot keeps its values, but gives none to a second taker", async () => {
    const store = open(redis.url);
    await eventually(() => store.put("ticket", 1, 60_000));
    await redis.command("save");
    expect(await store.take("ticket")).toBe(1);
    await redis.kill();
    await redis.start();
    expect(await eventually(() => store.get("ticket"))).toBe(1);
    expect(await store.take("ticket")).toBeUndefined();
  });

  test("that refuses what is needed at first is asked again", async () => {
    await redis.command(
      "acl",
      "setuser",
      "limited",
      "on",
      ">pw",
      "~*",
      "&*",
      "+@all",
      "-subscribe",
    );
    const store = open(redis.url.replace("//", "//limited:pw@"));
    await expect(store.get("x")).rejects.toMatchObject({ code: "unavailable" });
    await redis.command("acl", "setuser", "limited", "+subscribe");
    await eventually(() => store.put("x", 1, 1000));
  });

  test("is not given up on by a replica that is busy while it connects", async () => {
    const store = open(redis.url);
    let isBusy = true;
    const block = () => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 110);
      if (isBusy) setImmediate(block);
    };
    setImmediate(block);
    await expect(store.get("x").finally(() => (isBusy = false))).resolves.toBeUndefined();
  });

  test("that stops answering is given up on, and taken back", async () => {
    const store = open(redis.url);
    const limiter = store.limiter("tool", { calls: 2, windowMs: 60_000 });
    await eventually(() => store.put("kept", 1, 60_000));
    expect(await limiter("ann")).toBe(0);
    redis.signal("SIGSTOP");
    try {
      await expect(store.get("kept")).rejects.toMatchObject({ code: "unavailable" });
      expect([await limiter("ann"), (await limiter("ann")) > 0]).toEqual([0, true]);
    } finally {
      redis.signal("SIGCONT");
    }
    expect(await eventually(() => store.get("kept"))).toBe(1);
  });
});
