import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { rationed, rations } from "../../src/serve/context/rations.ts";
import { Threads } from "../../src/serve/workers/threads.ts";
import { connect, errorOf, startNode } from "../support/clients.ts";
import {
  bin,
  buildProject,
  makeProject,
  mcpgen,
  repository,
  run,
  scratchFolder,
  writeFiles,
} from "../support/project.ts";
import { accept, eventually } from "./support/cluster.ts";

const heavy = readFileSync(join(import.meta.dirname, "support/heavy.ts"), "utf8");
const { root, out, main } = await buildProject({ "src/heavy.ts": heavy });
const { createServer } = await import(join(out, "server.ts"));
const { Journal, JammedError } = await import(join(root, "src/heavy.ts"));

const threads = Math.max(2, availableParallelism() - 1);
const sample = {
  act: "echo",
  when: "2026-01-01T00:00:00Z",
  where: "https://example.com/a/",
  count: "9007199254740993",
  day: "2026-02-28",
};

function makeJournal() {
  const path = join(scratchFolder(), "journal");
  const lines = () => readFileSync(path, "utf8").split("\n");
  /** The threads on which this happened. */
  const noted = (event) =>
    lines().flatMap((line) => (line.startsWith(`${event} `) ? [Number(line.split(" ")[1])] : []));
  return { env: { JOURNAL: path }, path, noted };
}

describe("in process", async () => {
  const journal = makeJournal();
  vi.stubEnv("JOURNAL", journal.path);
  const seen = [];
  const middleware = [
    (_, next) => next().catch((error) => (seen.push(error), Promise.reject(error))),
  ];
  const server = await createServer({ logLevel: "silent", middleware });
  afterAll(() => server.close());

  test.each(["echo", "jam", "refuse", "bug", "text", "leak", "misfit", "unknown"])(
    "a thread answers as the main thread does: %s",
    async (act) => {
      const [here, there] = await Promise.all(
        ["here", "there"].map(async (tool) =>
          JSON.stringify(await server.execute(tool, { ...sample, act })).replaceAll(
            /t?here|id \w+/g,
            "",
          ),
        ),
      );
      expect(there).toBe(here);
      expect(there).toContain(act === "echo" ? '"count":"18014398509481986"' : '"ok":false');
      expect(there).not.toContain(journal.path);
    },
  );

  test("middleware sees a listed error as its own class", async () => {
    await server.execute("there", { ...sample, act: "jam" });
    expect(seen.at(-1)).toBeInstanceOf(JammedError);
  });

  test("a per-call provider runs on the thread, and is disposed there", async () => {
    const { data } = await server.execute("identify", {}, { id: "ann" });
    expect(data.user).toBe("ann");
    expect(journal.noted("signed-out")).toEqual([data.thread]);
    expect(journal.noted("made")).toContain(data.thread);
  });

  test("a timeout frees a thread that spins", async () => {
    const spins = Array.from({ length: threads }, () => server.execute("spin_briefly"));
    for (const { error } of await Promise.all(spins)) expect(error.code).toBe("timeout");
    expect((await server.execute("there", sample)).ok).toBe(true);
    // That call waited for only one of them to end.
    await eventually(() => expect(server.status().inFlight).toBe(0));
  });

  test.each(["exit", "throw"])(
    "threads that %s are replaced, for the calls that wait",
    async (how) => {
      const deaths = Array.from({ length: threads }, () => server.execute("die", { how }));
      const waiting = [1, 2, 3].map(() => server.execute("there", sample));
      for (const { error } of await Promise.all(deaths)) expect(error.message).toContain("crashed");
      for (const { ok } of await Promise.all(waiting)) expect(ok).toBe(true);
    },
  );

  /** A pool of its own, whose calls can be cancelled one by one. */
  function openPool() {
    const pool = new Threads(join(out, "server.ts"), { groups: [0], maxDepth: 64 });
    const call = { channel: "execute", caller: { id: "ann" }, arguments: {}, responses: {} };
    const start = (tool, { signal }) => pool.run({ ...call, tool }, signal, () => {});
    return Object.assign(pool, { start });
  }

  test("threads that die while they are being stopped are replaced", async () => {
    await using pool = openPool();
    const doomed = new AbortController();
    const calls = Array.from({ length: threads }, () =>
      pool.start("die_at_gate", doomed).catch(() => {}),
    );
    await eventually(() => expect(journal.noted("doomed")).toHaveLength(threads));
    doomed.abort();
    writeFileSync(`${journal.path}.gate`, "");
    await Promise.all(calls);
    expect((await pool.start("identify", new AbortController())).data.user).toBe("ann");
  });

  test("calls that gave up waiting for a thread do not hold up the next", async () => {
    await using pool = openPool();
    const { start } = pool;
    const hogs = new AbortController();
    const calls = Array.from({ length: threads }, () => start("idle", hogs).catch(() => {}));
    for (let n = 0; n < 12_000; n++) {
      const impatient = new AbortController();
      calls.push(start("spin", impatient).catch(() => {}));
      impatient.abort("gone");
    }
    const next = start("identify", new AbortController());
    await eventually(() => expect(journal.noted("idling")).toHaveLength(threads));
    hogs.abort();
    expect((await next).data.user).toBe("ann");
    await Promise.all(calls);
    expect([pool.isIdle, journal.noted("spinning")]).toEqual([true, []]);
  });

  test("a thread that dies while idle costs no call", async () => {
    const exits = journal.noted("exited").length;
    const died = new Promise((resolve) =>
      process.once("worker", (thread) => thread.on("exit", resolve)),
    );
    await using own = await createServer({ logLevel: "silent" });
    expect((await own.execute("die", { how: "afterwards" })).ok).toBe(true);
    await died;
    expect(journal.noted("exited")).toHaveLength(exits + 1);
    expect((await own.execute("there", sample)).ok).toBe(true);
  });

  test("an instance from `services` is used, and never replaced by the real thing", async () => {
    const own = makeJournal();
    await using given = await createServer({
      logLevel: "silent",
      services: { journal: new Journal(own.path) },
    });
    const { data } = await given.execute("identify");
    expect(own.noted("signed-out")).toEqual([data.thread]);
  });
});

test("the server answers while threads spin, and cancelling stops them", async () => {
  const journal = makeJournal();
  const client = await connect("v2 modern", { main, env: journal.env });
  const controller = new AbortController();
  const { signal } = controller;
  const calls = Promise.allSettled(
    ["spin", "idle"].map((tool) => client.call(tool, {}, { signal })),
  );
  await eventually(() =>
    expect([...journal.noted("spinning"), ...journal.noted("idling")]).toHaveLength(2),
  );
  expect(errorOf(await client.call("here", sample))).toBeUndefined();
  controller.abort();
  await calls;
  const { thread } = (await client.call("identify", {})).structuredContent;
  expect([...journal.noted("spinning"), ...journal.noted("idling")]).not.toContain(thread);
});

test("a form, progress and content cross to and from a thread", async () => {
  const elicit = () => accept({ shade: 7 });
  const client = await connect("v1", { main, env: makeJournal().env }, { elicit });
  const reports = [];
  const onprogress = ({ progress }) => reports.push(progress);
  const { content } = await client.call("paint", {}, { onprogress });
  expect(content).toEqual([{ type: "image", data: "Bw==", mimeType: "image/png" }]);
  expect(reports.slice(0, 3)).toEqual([1, 2, 3]);
  expect(reports.length).toBeLessThan(1000);
});

test("a loop's reports are dropped where they are made, but not an error or the end", () => {
  using _ = vi.spyOn(performance, "now").mockReturnValue(0);
  const sent = [];
  const { progress, log } = rationed(rations.scant, (report) => sent.push(report));
  for (let step = 1; step <= 5000; step++) {
    progress(step, 5000);
    log("debug", step);
  }
  log("error", "last");
  expect(sent).toHaveLength(20 + 1000 + 3);
  expect(sent.at(-3).log).toEqual(["debug", expect.stringContaining("dropped")]);
  expect(sent.slice(-2)).toEqual([
    { progress: { done: 5000, total: 5000 } },
    { log: ["error", "last"] },
  ]);
  for (let step = 1; step <= 5000; step++) progress(step, step);
  expect(sent.length).toBeLessThan(1050);
});

test("a script that never closes its server still exits", async () => {
  const script = `import { createServer } from "./generated/server.ts";
    console.log((await (await createServer()).execute("identify")).data.user);`;
  writeFiles(root, { "src/script.ts": script });
  const { stdout, stderr } = await run(process.execPath, ["src/script.ts"], {
    cwd: root,
    env: makeJournal().env,
  });
  expect([stdout, stderr]).toEqual(["local\n", "noise from a thread\n"]);
  rmSync(join(root, "src/script.ts"));
});

describe("a thread starts, keeps off stdout, and disposes its services", () => {
  async function compiled(type) {
    const compilerOptions = {
      target: "esnext",
      module: "nodenext",
      outDir: "dist",
      rootDir: "src",
      noCheck: true,
    };
    const project = await buildProject({
      "package.json": JSON.stringify({ type }),
      "tsconfig.json": JSON.stringify({ compilerOptions: { ...compilerOptions, types: ["node"] } }),
      "src/heavy.ts": heavy,
    });
    const tsc = join(repository, "node_modules/typescript/bin/tsc");
    expect(await run(process.execPath, [tsc], { cwd: project.root })).toMatchObject({ status: 0 });
    return [join(project.root, "dist/generated/main.js")];
  }
  const ways = {
    "from source": async () => [main],
    "compiled to ES modules": () => compiled("module"),
    "compiled to CommonJS": () => compiled("commonjs"),
    "under mcpgen serve, from source that Node cannot run": async () => {
      const project = makeProject({ "src/heavy.ts": `${heavy}\nexport enum Kind { One }` });
      return [bin, "serve", "--cwd", project];
    },
    "in a bundle": async () => {
      const file = join(scratchFolder(), "server.mjs");
      expect(
        await mcpgen(root, ["bundle", "--out", file], { env: makeJournal().env }),
      ).toMatchObject({ status: 0 });
      return [file];
    },
  };

  test.each(Object.keys(ways))("%s", async (way) => {
    const journal = makeJournal();
    const server = startNode(await ways[way](), { env: journal.env });
    let stdout = "";
    server.child.stdout.on("data", (chunk) => (stdout += chunk));
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "identify" } };
    server.child.stdin.write(`${JSON.stringify(call)}\n`);
    await eventually(() => expect(stdout).toContain("\n"));
    const { thread } = JSON.parse(stdout).result.structuredContent;
    await server.logged(/noise from a thread/);
    server.child.stdin.end();
    expect(await server.exited).toBe(0);
    expect(stdout).not.toContain("noise");
    expect(journal.noted("disposed")).toEqual([thread, 0]);
  });
});
