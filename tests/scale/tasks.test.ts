import { once } from "node:events";
import { createServer as httpServer } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { MemoryQueue } from "../../src/serve/store/memory-queue.ts";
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

const [{ main, out }, redis] = await Promise.all([buildJobs(), startRedis()]);

const keys = [
  { id: "ann", env: "ANN", scopes: ["audit"] },
  { id: "ann", env: "ANN_WEAK" },
  { id: "bob", env: "BOB", scopes: ["audit"] },
  { id: "flo", env: "FLO" },
];
const auth = {
  MCPGEN_AUTH: JSON.stringify({ keys }),
  ...Object.fromEntries(keys.map(({ env }) => [env, `key-of-${env}`])),
};
const label = () => crypto.randomUUID();
const taskIdOf = (result) => result._meta?.["mcpgen/task"]?.taskId;

/** Follows a call to its result, as a model would. */
async function finish(client, pending, options) {
  let result = await pending;
  while (taskIdOf(result)) {
    result = await client.call("task_result", { taskId: taskIdOf(result) }, options);
  }
  return result;
}

describe.each(["in memory", "on two replicas"])("tasks %s", (where) => {
  const desk = makeDesk();
  let url, ann;
  const as = (name, options) => taskClient(url, { key: `key-of-${name}`, ...options });
  const plain = (kind, options, name = "ANN") =>
    connect(kind, { url, headers: { authorization: `Bearer key-of-${name}` } }, options);

  beforeAll(async () => {
    const env = { ...desk.env, ...auth, MCPGEN_TASK_WAIT: "100ms", MCPGEN_MAX_IN_FLIGHT: "8" };
    const envs =
      where === "in memory" ? [env] : Array(2).fill({ ...env, MCPGEN_REDIS_URL: redis.url });
    const replicas = await Promise.all(envs.map((each) => startReplica(main, each)));
    ({ url } = await startProxy(replicas.map((replica) => replica.url)));
    ann = as("ANN");
  });

  describe("with the extension", () => {
    test("a task shows its progress, then its projected result", async () => {
      const gate = label();
      const id = await ann.start("charge", { label: gate, gate });
      await eventually(async () =>
        expect(await ann.get(id)).toMatchObject({
          status: "working",
          statusMessage: "25%: started",
        }),
      );
      desk.open(gate);
      const { status, result } = await ann.settled(id);
      expect([status, result.structuredContent]).toEqual(["completed", { label: gate }]);
      expect(desk.runsOf(gate)).toHaveLength(1);
    });

    test("bad arguments make no task", async () => {
      expect(errorOf(await ann.call("scan", {})).code).toBe("invalid_arguments");
    });

    test("cancelling aborts the method", async () => {
      const name = label();
      const id = await ann.start("charge", { label: name, gate: "never" });
      await eventually(() => expect(desk.runsOf(name)).toHaveLength(1));
      await ann.cancel(id);
      expect((await ann.get(id)).status).toBe("cancelled");
      await eventually(() => expect(desk.runsOf(`aborted-${name}`)).toHaveLength(1));
    });

    test("a timeout or an exception completes it, and a ProtocolError fails it", async () => {
      const late = await ann.settled(await ann.start("hurry", { label: label() }));
      expect([late.status, errorOf(late.result).code]).toEqual(["completed", "timeout"]);
      expect(errorOf(late.result).message).toContain("may still happen");
      const bug = await ann.settled(await ann.start("crash", { kind: "bug" }));
      expect([bug.status, errorOf(bug.result).code]).toEqual([
        "completed",
        "tool_execution_failed",
      ]);
      expect(JSON.stringify(bug)).not.toContain("inner reason");
      const refused = await ann.settled(await ann.start("crash", { kind: "protocol" }));
      expect(refused).toMatchObject({ status: "failed", error: { code: -32050, message: "No." } });
    });

    test("only its owner, with its scopes, can see or touch it", async () => {
      const id = await ann.start("audit", { label: label() });
      await ann.settled(id);
      for (const name of ["BOB", "ANN_WEAK"]) {
        const other = as(name);
        for (const ask of [other.get, other.cancel, (taskId) => other.update(taskId, {})]) {
          await expect(ask(id)).rejects.toMatchObject({ code: -32602 });
        }
        for (const tool of ["task_result", "task_cancel"]) {
          expect(errorOf(await other.call(tool, { taskId: id })).code).toBe("task_not_found");
        }
      }
    });

    test("questions are answered in parts, and a key is never used twice", async () => {
      const id = await ann.start("interview");
      const openKeys = async () => Object.keys((await ann.settled(id)).inputRequests);
      expect(await openKeys()).toEqual(["from", "to"]);
      await expect(ann.update(id, { from: { action: "maybe" } })).rejects.toMatchObject({
        code: -32602,
      });
      await ann.update(id, { from: accept({ city: "Oslo" }), stray: accept({}) });
      expect(await openKeys()).toEqual(["to"]);
      await ann.update(id, { from: accept({ city: "Again" }), to: accept({ city: "Lima" }) });
      expect(await openKeys()).toEqual(["to-2"]);
      await Promise.all([1, 2].map(() => ann.update(id, { "to-2": accept({ city: "Pune" }) })));
      expect((await ann.settled(id)).result.content[0].text).toBe("from=Oslo to=Lima to=Pune");
    });

    test("a question that the client cannot show ends the task", async () => {
      const mute = as("ANN", { capabilities: {} });
      const { result } = await mute.settled(await mute.start("interview"));
      expect(errorOf(result).code).toBe("confirmation_required");
    });

    test("a question that cannot be stored fails the task", async () => {
      const { status, error } = await ann.settled(await ann.start("garble"));
      expect([status, error.message]).toEqual(["failed", expect.stringContaining("not be stored")]);
    });

    test("a full queue refuses that caller alone, until there is room", async () => {
      const flo = as("FLO");
      const args = { label: label() };
      const ids = [];
      // Tasks that wait for an answer take room, and no place among the running.
      for (let n = 0; n < 8; n++)
        ids.push((await flo.settled(await flo.start("interview"))).taskId);
      expect(errorOf(await flo.call("scan", args))).toEqual({
        code: "unavailable",
        message: expect.stringContaining("The task queue is full. You have 8"),
      });
      await ann.settled(await ann.start("scan", args));
      await flo.cancel(ids[0]);
      expect((await flo.settled(await flo.start("scan", args))).status).toBe("completed");
    });

    test("a task runs on a thread, with progress", async () => {
      const gate = label();
      const id = await ann.start("crunch", { label: gate, gate });
      await eventually(async () =>
        expect((await ann.get(id)).statusMessage).toBe("50%: crunching"),
      );
      desk.open(gate);
      expect((await ann.settled(id)).result.structuredContent).toEqual({ label: gate });
    });
  });

  describe.each(clientKinds)("with a %s client that lacks it", (kind) => {
    let client;
    beforeAll(async () => {
      client = await plain(kind, { elicit: () => accept({ city: "Oslo" }) });
      // A client checks results against the output schemas that it has listed.
      await client.listTools();
    });

    test("a long call gives a taskId, and task_result its result", async () => {
      const gate = label();
      const pending = await client.call("charge", { label: gate, gate });
      expect(pending.isError).toBeUndefined();
      expect(pending.content[0].text).toContain(`task_result with taskId "${taskIdOf(pending)}"`);
      desk.open(gate);
      expect((await finish(client, pending)).structuredContent).toEqual({ label: gate });
      const again = await client.call("task_cancel", { taskId: taskIdOf(pending) });
      expect(again.content[0].text).toContain("already ended");
    });

    test("task_cancel stops it", async () => {
      const name = label();
      const pending = await client.call("scan", { label: name, gate: "never" });
      await eventually(() => expect(desk.runsOf(name)).toHaveLength(1));
      await client.call("task_cancel", { taskId: taskIdOf(pending) });
      expect(errorOf(await finish(client, pending)).code).toBe("cancelled");
      await eventually(() => expect(desk.runsOf(`aborted-${name}`)).toHaveLength(1));
    });

    test("errors arrive as from a plain call, and @task required is refused", async () => {
      const crash = (how) => finish(client, client.call("crash", { kind: how }));
      expect(errorOf(await crash("bug")).code).toBe("tool_execution_failed");
      await expect(crash("protocol")).rejects.toMatchObject({ code: -32050 });
      await expect(client.call("audit", { label: "x" })).rejects.toThrow(/runs only as a task/);
    });

    test("it is asked before the task is made, and from inside it", async () => {
      const name = label();
      const shipped = await finish(client, client.call("ship", { label: name }));
      expect([shipped.content[0].text, desk.runsOf(name).length]).toEqual(["shipped to Oslo", 1]);
      const { content } = await finish(client, client.call("interview", {}));
      expect(content[0].text).toBe("from=Oslo to=Oslo to=Oslo");
    });
  });
});

describe.each(clientKinds)("a %s client on stdio, within taskWait", (kind) => {
  const desk = makeDesk();
  let client;
  beforeAll(async () => {
    client = await connect(
      kind,
      { main, env: desk.env },
      { elicit: () => accept({ city: "Oslo" }) },
    );
  });

  test("hears progress and gets the result", async () => {
    const reports = [];
    const onprogress = (report) => (reports.push(report), desk.open("gate"));
    const result = await client.call("scan", { label: "a", gate: "gate" }, { onprogress });
    expect(result.structuredContent).toEqual({ label: "a" });
    expect(reports).toMatchObject([{ progress: 1, total: 4, message: "started" }]);
    expect(desk.runsOf("aborted-a")).toEqual([]);
  });

  test("cancels the task by cancelling the call", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onprogress: () => controller.abort() };
    await expect(client.call("scan", { label: "b", gate: "never" }, options)).rejects.toThrow(
      /abort/i,
    );
    await eventually(() => expect(desk.runsOf("aborted-b")).toHaveLength(1));
  });

  test("cancels it after answering its question, too", async () => {
    const controller = new AbortController();
    const pending = client.call(
      "merge",
      { label: "c", second: "never" },
      { signal: controller.signal },
    );
    await eventually(() => expect(desk.runsOf("answered-c")).toHaveLength(1));
    controller.abort();
    await expect(pending).rejects.toThrow(/abort/i);
    await eventually(() => expect(desk.runsOf("aborted-answered-c")).toHaveLength(1));
  });
});

test("results that task_result has given make room for new tasks", async () => {
  using fetched = vi.spyOn(MemoryQueue.prototype, "markFetched");
  const desk = makeDesk();
  vi.stubEnv("JOBS_FOLDER", desk.env.JOBS_FOLDER);
  const { createServer } = await import(join(out, "server.ts"));
  await using server = await createServer({ logLevel: "silent", auth: "none" });
  await using http = httpServer(server.nodeHandler).listen(0, "127.0.0.1");
  await once(http, "listening");
  const client = taskClient(`http://127.0.0.1:${http.address().port}/mcp`);
  const [polled, awaited] = [
    await client.start("scan", { label: "a" }),
    await client.start("scan", { label: "b", gate: "gate" }),
  ];
  await client.settled(polled);
  const waiting = client.call("task_result", { taskId: awaited });
  desk.open("gate");
  await waiting;
  expect(fetched.mock.calls).toEqual([[polled], [awaited]]);
});

test("taskTimeout bounds a task, and timeout does not", async () => {
  const env = { ...makeDesk().env, MCPGEN_TASK_TIMEOUT: "100ms", MCPGEN_TIMEOUT: "1ms" };
  const client = await connect("v1", { main, env });
  expect(errorOf(await client.call("scan", { label: "a", gate: "never" }))).toEqual({
    code: "timeout",
    message: "scan did not finish within 0.1 s.",
  });
});
