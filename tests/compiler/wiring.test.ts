import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { compileFiles, everything, importFile, writeOutput } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

const app = `
import type { Caller, ServerOptions } from "mcpgen";
export const events: string[] = [];
const track = (name: string) => {
  events.push("make " + name);
  return () => void events.push("dispose " + name);
};

export interface Db extends Disposable { url: string }
/** @provide */
export async function openDb(/** Where the data is. @env APP_DB_URL */ url: string): Promise<Db> {
  return { url, [Symbol.dispose]: track("db") };
}

export class Cache {
  [Symbol.dispose] = track("cache");
  constructor(readonly db: Db) {}
}

export interface Client extends Disposable { user: string }
/** @provide */
export function clientFor(caller: Caller, /** @env APP_API_KEY */ key = "none"): Client {
  return { user: caller.id + ":" + key, [Symbol.dispose]: track("client") };
}

/** @provide */
export function configure(/** @env APP_NAME */ name = "plain"): ServerOptions {
  return { name };
}

export class Tickets {
  [Symbol.dispose] = track("tickets");
  constructor(
    readonly db: Db,
    readonly cache: Cache,
    /** @env APP_PORTS */ readonly ports: number[] = [],
    /** @env APP_LIMITS */ readonly limits?: { most: number },
    /** @env APP_DEBUG */ readonly debug = false,
  ) {
    if (db.url === "broken") throw new Error("No tickets today.");
  }
  /** @tool read */
  settings() { return { shared: this.db === this.cache.db, ports: this.ports, limits: this.limits, debug: this.debug }; }
  /** @tool read */
  who(first: Client, second: Client): string { return first === second ? first.user : "two clients"; }
}`;

describe("a wired server", () => {
  let manifest, createServer, events;
  beforeAll(async () => {
    const compilation = compileFiles({ "app.ts": app });
    writeOutput(compilation);
    ({ manifest } = compilation.server);
    ({ createServer } = await importFile(compilation.root, "generated/server.ts"));
    ({ events } = await importFile(compilation.root, "app.ts"));
  });
  const start = (variables, options = {}) => {
    events.length = 0;
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    return createServer({ ...everything, ...options });
  };

  test("makes each thing once, in order, and disposes in reverse", async () => {
    const server = await start({ APP_DB_URL: "db" });
    expect((await server.execute("settings", {})).data).toEqual({
      shared: true,
      ports: [],
      debug: false,
    });
    await server.close();
    expect(events.join(", ")).toBe(
      "make db, make cache, make tickets, dispose tickets, dispose cache, dispose db",
    );
  });

  test("decodes variables by their types, and takes its options from a provider", async () => {
    const server = await start({
      APP_DB_URL: "db",
      APP_PORTS: "1, 2",
      APP_LIMITS: '{"most":3}',
      APP_DEBUG: "true",
      APP_NAME: "named",
    });
    expect((await server.execute("settings", {})).data).toEqual({
      shared: true,
      ports: [1, 2],
      limits: { most: 3 },
      debug: true,
    });
    expect(server.status().name).toBe("named");
    await server.close();
  });

  test("lists every bad variable, without its value, and makes nothing", async () => {
    const error = await start({ APP_DB_URL: "", APP_PORTS: "1,hunter2" }).catch((thrown) => thrown);
    expect(error.message.match(/APP_\w+/g).toSorted()).toEqual(["APP_DB_URL", "APP_PORTS"]);
    expect(error.message).not.toContain("hunter2");
    expect(events).toEqual([]);
  });

  test("disposes what was made when a later constructor fails", async () => {
    await expect(start({ APP_DB_URL: "broken" })).rejects.toThrow("No tickets today.");
    expect(events.slice(-2)).toEqual(["dispose cache", "dispose db"]);
  });

  test("runs a per-call provider once for each call, as its caller", async () => {
    const server = await start({ APP_DB_URL: "db", APP_API_KEY: "k" });
    events.length = 0;
    const callAs = async (id) =>
      (await server.execute("who", {}, { id, scopes: [], claims: {} })).data;
    expect([await callAs("ada"), await callAs("bo")]).toEqual(["ada:k", "bo:k"]);
    await vi.waitFor(() =>
      expect(events.toSorted()).toEqual([
        "dispose client",
        "dispose client",
        "make client",
        "make client",
      ]),
    );
    await server.close();
  });

  test("neither builds the needs of an instance in services, nor disposes it", async () => {
    const tickets = { who: () => "given", [Symbol.dispose]: () => events.push("dispose given") };
    const server = await start({}, { services: { tickets } });
    expect(events).toEqual([]);
    expect((await server.execute("who", {})).data).toBe("given");
    await server.close();
    expect(events).not.toContain("dispose given");
  });

  test("lists its variables and services in the manifest", () => {
    expect(manifest.services).toEqual([
      { key: "cache", required: false },
      { key: "tickets", required: false },
    ]);
    expect(manifest.variables).toContainEqual(
      expect.objectContaining({
        name: "APP_DB_URL",
        description: "Where the data is.",
        required: true,
        secret: true,
      }),
    );
    expect(manifest.variables.find(({ name }) => name === "APP_PORTS").secret).toBe(false);
    expect(manifest.variables).toContainEqual(
      expect.objectContaining({ name: "APP_API_KEY", required: false, secret: true }),
    );
  });
});

test("a class that cannot be wired must be given, and there is no main.ts", async () => {
  const compilation = compileFiles({
    "a.ts": `export class Inner { constructor(readonly send: () => string) {} }
      export class Mailer { constructor(readonly inner: Inner) {} /** @tool read */ mail(): string { return this.inner.send(); } }`,
  });
  expect(compilation.report).toContain(
    "Mailer's `inner: Inner`, because nothing supplies Inner's `send: () => string`",
  );
  expect(compilation.server.files.map(({ path }) => path)).toEqual(["services/a.ts", "server.ts"]);
  expect(compilation.server.manifest.services).toEqual([{ key: "mailer", required: true }]);

  writeOutput(compilation);
  const { createServer } = await importFile(compilation.root, "generated/server.ts");
  await expect(createServer(everything)).rejects.toThrow("services.mailer");
  const server = await createServer({
    ...everything,
    services: { mailer: { mail: () => "sent" } },
  });
  expect((await server.execute("mail", {})).data).toBe("sent");
  await server.close();
});

test("a provider may make a served class, and a subclass uses its base's constructor", async () => {
  const compilation = compileFiles({
    "base.ts": `export abstract class Base { constructor(/** @env APP_WORD */ readonly word: string) {} }`,
    "a.ts": `import { Base } from "./base.ts";
      export class Heir extends Base { /** @tool read */ inherited(): string { return this.word; } }
      export class Made { constructor(readonly word: string) {} /** @tool read */ made(): string { return this.word; } }
      /** @provide */ export const makeIt = async (heir: Heir) => new Made(heir.word + "!");`,
  });
  writeOutput(compilation);
  vi.stubEnv("APP_WORD", "hi");
  const server = await (
    await importFile(compilation.root, "generated/server.ts")
  ).createServer(everything);
  expect([
    (await server.execute("inherited", {})).data,
    (await server.execute("made", {})).data,
  ]).toEqual(["hi", "hi!"]);
  await server.close();
});

test("a cycle is shown as its chain", () => {
  const { report } = compileFiles({
    "a.ts": `export class A { constructor(b: B) {} /** @tool read */ go(): void {} }
      export class B { constructor(c: C) {} }
      export class C { constructor(b: B) {} }`,
  });
  expect(report).toContain("C → B → C");
});
