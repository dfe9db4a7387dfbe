// Replicas of the tools in jobs.ts, and the ways to talk to them.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll } from "vitest";
import { startHttp } from "../../support/clients.ts";
import { buildProject, scratchFolder } from "../../support/project.ts";
import { RedisServer } from "./redis.ts";

const opened = new AsyncDisposableStack();
afterAll(() => opened.disposeAsync());

export const startRedis = async () => opened.use(await RedisServer.start());

const jobsSource = readFileSync(join(import.meta.dirname, "jobs.ts"), "utf8");

export const buildJobs = (more) => buildProject({ "src/jobs.ts": jobsSource, ...more });

/** Retries until the check passes, ever more slowly: a check may cost three processes a request. */
export async function eventually(check) {
  const deadline = performance.now() + 45_000;
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 1.3, 400)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(pauseMs);
    }
  }
}

/** The journal and the gates of one test. */
export function makeDesk() {
  const folder = scratchFolder();
  const journal = join(folder, "journal");
  writeFileSync(journal, "");
  const lines = () => readFileSync(journal, "utf8").split("\n").slice(0, -1);
  return {
    env: { JOBS_FOLDER: folder, MCPGEN_MODES: "read,write" },
    open: (gate) => writeFileSync(join(folder, gate), ""),
    size: () => lines().length,
    /** The process ids that began this label, in order. */
    runsOf: (label) =>
      lines()
        .map((line) => line.split(" "))
        .flatMap(([noted, pid]) => (noted === label ? [Number(pid)] : [])),
  };
}

export async function startReplica(main, env) {
  const replica = await startHttp(main, { env });
  return { ...replica, pid: replica.child.pid };
}

/** A round-robin proxy with no stickiness. Like nginx, it tries the next if it cannot connect. */
export async function startProxy(urls) {
  let turn = 0;
  const proxy = createServer(async (incoming, outgoing) => {
    const body = Buffer.concat(await incoming.toArray().catch(() => []));
    const { method, headers } = incoming;
    const forward = (index, triesLeft) => {
      const target = new URL(incoming.url, proxy.urls[index % proxy.urls.length]);
      const upstream = request(target, { method, headers, agent: false }, (answer) => {
        outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.on("error", () => outgoing.destroy()).pipe(outgoing);
      });
      outgoing.on("close", () => upstream.destroy());
      upstream.on("error", ({ code }) =>
        code === "ECONNREFUSED" && triesLeft
          ? forward(index + 1, triesLeft - 1)
          : outgoing.destroy(),
      );
      upstream.end(body);
    };
    forward(turn++, proxy.urls.length);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  opened.defer(() => proxy.close().closeAllConnections());
  return Object.assign(proxy, { urls, url: `http://127.0.0.1:${proxy.address().port}/mcp` });
}

/** A client with the tasks extension, which shows the wire as it is. It throws JSON-RPC errors. */
export function taskClient(url, { key, capabilities = { elicitation: { form: {} } } } = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {
      ...capabilities,
      extensions: { "io.modelcontextprotocol/tasks": {} },
    },
  };
  async function send(method, params) {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": method,
        "mcp-name": params.name ?? params.taskId,
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
    });
    const { result, error } = JSON.parse((await response.text()).match(/\{.*\}/g).at(-1));
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  }
  const get = (taskId) => send("tasks/get", { taskId });
  const call = (name, args = {}, more) => send("tools/call", { name, arguments: args, ...more });
  return {
    get,
    call,
    start: async (name, args) => {
      const result = await call(name, args);
      if (result.resultType !== "task") throw new Error(`No task: ${JSON.stringify(result)}`);
      return result.taskId;
    },
    cancel: (taskId) => send("tasks/cancel", { taskId }),
    update: (taskId, inputResponses) => send("tasks/update", { taskId, inputResponses }),
    /** The task, once it has ended or asks. */
    settled: (taskId) =>
      eventually(async () => {
        const task = await get(taskId);
        if (task.status === "working") throw new Error(`${taskId} is still working.`);
        return task;
      }),
  };
}

export const accept = (content) => ({ action: "accept", content });
