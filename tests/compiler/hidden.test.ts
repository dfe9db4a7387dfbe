// Where a result's type is inferred or open, no `@hidden` value leaves, and harmless code still builds.
import { expect, test } from "vitest";
import { positionOf } from "../../src/compiler/diagnostics/render.ts";
import { compileFiles, loadServer } from "./support.ts";

const declarations = `
  /** @hidden */ type Pin = string;
  /** @hidden */ interface Vault { code: string }
  type User = { id: number; name: string; pin: Pin; /** @hidden */ ssn: string; /** @hidden */ codes: string[]; /** @hidden */ mfa: { seed: string }; vault: Vault; home: { city: string } };
  interface Order { id: number; user: User }
  interface Box<T> { data: T }
  declare const user: User; declare const users: User[]; declare const order: Order; declare const byId: Record<string, User>;
  declare function pluck<T, K extends keyof T>(list: T[], key: K): T[K][];
  declare function unbox<T>(box: Box<T>): T;
  declare function withPin<T>(use: (pin: Pin) => T): T;
  declare function memo<T>(make: () => T): () => T;
  declare function pipe<A, B, C>(a: A, f: (a: A) => B, g: (b: B) => C): C;
  declare function retry<T>(make: () => Promise<T>): Promise<T>;
  declare function first<T>(list: T[]): T;
  declare function omit<T, K extends keyof T>(o: T, ...keys: K[]): Omit<T, K>;
  declare function structuredClone<T>(value: T): T;
  declare function check(pin: string): boolean;
  function wrap<T>(v: T) { return { v }; }
  function or(x = "") { return x; }
  class Cell<T> { value: T; constructor(v: T) { this.value = v; } get() { return this.value; } }
  function* gen() { for (const u of users) yield u.ssn; }
  const getSsn = memo(() => user.ssn);
  /** @hidden */ const master = "k";
  let last = ""; export function note() { last = user.ssn; }
  const sessions = new Map<string, User>(); sessions.set(user.ssn, user);
  const state = { last: "", count: 0 }; state.last = user.ssn;
  type U = { name: string; /** @hidden */ pin: string }; declare const u: U; declare const us: U[];
  type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
  type Texts = Record<string, string>; type Bag = Record<string, unknown>;
  function loosen(value: unknown): unknown { return value; }
  function envelope(data: unknown): { data: unknown } { return { data }; }
  function current(): Texts { return u; }
  function card(of: U): Texts { return { name: of.name }; }
  class Row { name = ""; /** @hidden */ pin = ""; toJSON(): Bag { return { ...this }; } }
  class Card { name = ""; /** @hidden */ pin = ""; toJSON() { return { name: this.name }; } }
  class Store { #all = new Map<string, unknown>(); add() { this.#all.set("a", u); } get(): unknown { return this.#all.get("a"); } }
  class Holder { a; b = ""; c = 1; constructor(u: User) { this.a = u.ssn; this.b ||= u.pin; } }
`;

/** Each line is the body of a tool. */
const leaking = `
  return pluck(users, "ssn");
  return { a: pluck(users, "pin") };
  return pluck(users, "codes").flat();
  return pluck(users, "mfa")[0]!.seed;
  return Object.values(user).filter((v) => typeof v === "string");
  const { values } = Object; return values({ a: user.ssn });
  return Object.entries({ a: user.ssn });
  return Reflect.get(user, "ssn");
  return unbox({ data: user.ssn });
  return withPin((pin) => ({ pin }));
  return getSsn();
  return pipe(user, (u) => u.ssn, (s) => ({ s }));
  return wrap(user.ssn).v;
  return wrap(user.ssn);
  return or(user.ssn);
  return new Cell(user.ssn).get();
  return new Cell(user.ssn).value;
  return [...gen()];
  return { master };
  return { last };
  return { x: state.last };
  return state.last;
  return [""].concat(user.ssn);
  return [""].with(0, user.ssn);
  return [""].fill(user.ssn);
  return user.mfa.seed;
  const { mfa: { seed } } = user; return { seed };
  const m = user.mfa; return { s: m.seed };
  return { c: user.vault.code };
  return user.codes[0];
  return user.codes.at(0);
  return user.codes.slice(1);
  const [a] = user.codes; return { a };
  const o = { a: "" }; o.a = user.ssn; return o;
  const o = { a: "" }; Object.assign(o, { a: user.ssn }); return o;
  const o = { ssn: "" }; Object.assign(o, user); return o;
  let a; a ??= user.ssn; return { a };
  let a = ""; ({ ssn: a } = user); return { a };
  let ssn = ""; ({ ssn } = user); return [ssn];
  let a = ""; [a] = [user.ssn]; return a;
  const all = [""]; all.splice(0, 0, user.ssn); return all;
  const all = []; all.push(user.ssn); return all;
  const all = new Set([""]); all.add(user.ssn); return all;
  const o = { list: [""] }; o.list.push(user.ssn); return o;
  return ((x) => x)(user.ssn);
  return { get a() { return user.ssn; } };
  return { [user.ssn]: 1 };
  const k = "ssn"; const { [k]: v } = user; return v;
  return new Holder(user).a;
  return new Holder(user).b;
  return (await Promise.all(users.map(async (u) => u.ssn)));
  return Array.from(users, (u) => u.ssn);
  return users.flatMap(({ ssn }) => [ssn]);
  return users.reduce((all, u) => [...all, u.ssn], [""]);
  return structuredClone(user.ssn);
  return (user.id ? () => user.name : () => user.ssn)();
  return user?.["ssn"];
  return user.ssn satisfies string;
  return new Map([["a", user.ssn]]);
  for (const { ssn } of users) return ssn; return "";
  return Object.fromEntries(Object.entries(user).filter(([, v]) => typeof v === "string"));
  const a: typeof user.ssn = user.ssn; return { a };
  const o = { a: user.ssn }; return Object.values(o);
  return (() => user.ssn).call(null);
  return users.map((u) => (u.id ? u.ssn : undefined)).filter((s) => s !== undefined);
  return users.map((u) => u.ssn).values().toArray();
  return users.map((u) => ({ ...u, copy: u.ssn })).map((u) => u.copy);
  const p = new Map([[1, ""]]); p.set(2, user.ssn); return p.get(2);
  return Object.assign({}, { a: user.ssn });
  const o = { ...{ a: user.ssn } }; return o.a;
  const { a = user.ssn } = { a: undefined }; return a;
  return Promise.allSettled([user.ssn]).then(([r]) => r.status === "fulfilled" ? r.value : "");
  const o = Object.fromEntries([["a", ""]]); o.b = user.ssn; return o;
  const o = [{ a: "" }]; o.push({ a: user.ssn }); return o;
  let o = { a: "" }; o = { a: user.ssn }; return o;
  return user.id ? { a: "" } : { a: user.ssn };
  return [{ a: "" }, { a: user.ssn }];
  if (user.id) return { a: "" }; return { a: user.ssn };
  if (user.id) return { a: { b: "" } }; return { a: { b: user.ssn } };
  return (user.id ? { a: "" } : { a: user.ssn }).a;
  const o = { ssn: "" }; return user.id ? o : user;
  const o = { id: 1, ssn: "" }; return [o, user];
  let o; o = { a: "" }; if (user.id) o = { a: user.ssn }; return o;
  const all = []; all.push({ a: "" }); all.push({ a: user.ssn }); return all;
  return Promise.resolve(user).then((u) => ({ a: "" }), () => ({ a: user.ssn }));
  return [{ a: "" }].concat(users.map((u) => ({ a: u.ssn })));
  return [{ a: "" }, ...users.map((u) => ({ a: u.ssn }))];
  return users.reduce((o, u) => ({ a: u.ssn }), { a: "" });
  const o = { in: { a: "" } }; o.in = { a: user.ssn }; return o;
  let o = { a: "" }; o = { a: user.ssn }; return o.a;
  return Promise.resolve({ a: "" }).catch(() => ({ a: user.ssn }));
`;

const harmless = `
  return user;
  return users.map((u) => u.name);
  return users.map((u, i) => ({ i, name: u.name, end: u.ssn.slice(-2), n: u.ssn.length, c: u.codes.length }));
  return users.map((u) => u.ssn).map((s) => s.slice(-2));
  return users.filter((u) => u.ssn === "").map(({ name }) => name);
  return users.find((u) => u.pin === user.pin)?.name;
  return { ok: check(user.pin), name: user.name, city: user.home.city, no: !user.ssn };
  return [...sessions.values()];
  return sessions.get(user.ssn)?.name;
  return sessions.get(user.ssn);
  return Object.entries(byId).map(([id, u]) => ({ id, name: u.name }));
  return Object.values(byId);
  return Object.keys(user);
  return Object.groupBy(users, (u) => u.name);
  return byId[user.name]?.name;
  return byId[user.ssn];
  return users[0]!.name;
  return first(users).name;
  return { name: (await retry(async () => user)).name };
  return retry(async () => user.name);
  return omit(user, "ssn");
  return omit(user, "ssn").name;
  const copy = { ...user }; copy.ssn = user.ssn; return copy;
  const copy = { ...user }; Object.assign(copy, user); return copy;
  const { ssn, ...rest } = user; return { ...rest, extra: 1 };
  return { n: state.count };
  return new Holder(user).c;
  return wrap(user);
  return wrap(user.name);
  return unbox({ data: user }).name;
  const o = { a: user.ssn, b: user.name }; return o.b;
  return Promise.resolve(user).then((u) => u.name);
  const [a, b] = await Promise.all([retry(async () => user), retry(async () => order)]); return { a: a.name, b: b.id };
  return users.reduce((n, u) => n + u.id, 0);
  return users.toSorted((a, b) => a.ssn.localeCompare(b.ssn));
  const names = users.map((u) => u.name); if (names.includes(user.ssn)) return []; return names;
  const out = []; for (const u of users) if (u.ssn) out.push({ id: u.id, name: u.name }); return out;
  return pluck(users, "id");
  return structuredClone(user).name;
  return Object.assign({}, user, { a: "" });
  return Object.freeze(user).name;
  return user.id ? { a: "" } : { a: user.name };
  return user.id ? { ...user, name: "x" } : user;
  return [user, { ...user, id: 2 }];
  return { ...user, ssn: "***" };
  return users.map((u) => ({ ...u, ssn: "***" }));
  if (!user.id) return { ...user, ssn: "" }; return { ...user, ssn: user.ssn.slice(-2) };
  const o = { ...user, extra: 1 }; o.ssn = user.ssn; return o;
  const ssn = user.ssn; return { id: user.id, n: ssn.length };
  return { /** @hidden */ s: user.ssn, b: 1 };
  if (user.id) return { ok: false, user: null }; return { ok: true, user };
  return { order, total: [order, order].length };
`;

/** Each line is a written result type, and the body of a tool. */
const leakingOpen = `
  Texts => return u;
  Texts => return { ...u };
  unknown => return u;
  any => return user;
  object => return order;
  Json => return u;
  Json => return { all: us };
  { name: string; [key: string]: string } => return u;
  Map<string, unknown> => return new Map([["a", u]]);
  Map<string, unknown> => const m = new Map<string, unknown>(); m.set("a", u); return m;
  { data: unknown } => return { data: u };
  { data: unknown } => return envelope(u);
  { data: unknown } => const o: { data: unknown } = { data: 1 }; o.data = u; return o;
  { a: unknown; b: unknown } => return { a: loosen(1), b: loosen(loosen(u)) };
  { list: unknown[] } => const o: { list: unknown[] } = { list: [] }; o.list.push(u); return o;
  Bag[] => return us;
  unknown[] => return us.map(loosen);
  unknown[] => const all: unknown[] = []; us.forEach((each: unknown) => all.push(each)); return all;
  Bag[] => return us.map((each) => ({ ...each, n: 1 }));
  Bag[] => const all: Bag[] = []; for (const each of us) all.push(each); return all;
  Bag[] => const all: Bag[] = us; return all.filter(Boolean).map((each) => each);
  Bag => const o: Bag = {}; o.a = u; return o;
  Bag => const o: Bag = {}; o[u.name] = u; return o;
  Bag => const o: Bag = {}; Object.assign(o, u); return o;
  Bag => return Object.fromEntries(Object.entries(user));
  Bag => return user as unknown as Bag;
  Bag => const o: Bag = u; const { name, ...rest } = o; return rest;
  Record<string, Texts> => return Object.fromEntries(us.map((each) => [each.name, each]));
  Texts => return Promise.resolve(u);
  Texts => return current();
  Texts => const o: Texts = u; return o;
  Texts => return { a: u.pin };
  Texts => return { pin: "", ...u };
  Texts | null => return user.id ? u : null;
  U[] | Texts => return u;
  { ok: true; data: U } | { ok: false; data: Texts } => return { ok: false, data: u };
  Record<string, Texts> => const o: Record<string, U> = {}; return o;
  U | Texts[] => return us;
  U | Texts[] => const all: Texts[] = []; all.push(u); return all;
  unknown => const o: Omit<U, "pin"> = u; return o;
  unknown => const o: { data: unknown } = { data: u }; return o.data;
  unknown => const { data } = envelope(u); return data;
  unknown => let o: unknown; o = u; return o;
  unknown => return user.mfa;
  unknown => return user.vault;
  unknown => const { ssn, codes, mfa, vault, ...rest } = user; return rest;
  unknown => return new Store().get();
  unknown => return new Row();
  Row => return new Row();
`;

const harmlessOpen = `
  { name: string } => return u;
  Texts => return { name: u.name };
  Texts => return card(u);
  Texts[] => return us.map(card);
  Texts => return { end: u.pin.slice(-2) };
  Texts => return { ...u, pin: "***" };
  Texts => const { pin, ...rest } = u; return rest;
  Texts => const o: Texts = {}; for (const each of us) o[each.name] = each.name; return o;
  Texts => return us.reduce<Texts>((o, each) => ({ ...o, [each.name]: "" }), {});
  Texts => return us.reduce((o, each) => ({ ...o, [each.name]: "" }), {} as Texts);
  Texts => return Object.fromEntries(us.map((each) => [each.name, each.name]));
  Texts => const o: Readonly<U> = u; return { name: o.name };
  U & Texts => return u;
  U | Texts => return u;
  { ok: true; data: U } | { ok: false; data: Texts } => return { ok: true, data: u };
  U | Texts[] => return u;
  U[] | Texts => return [u, ...us];
  U[] | Texts[] => return us;
  Record<string, User> => return byId;
  Record<string, User> => const o: Record<string, User> = {}; o[user.name] = user; return o;
  Record<string, User> => return Object.fromEntries(users.map((each) => [each.name, each]));
  Partial<Record<string, User[]>> => return Object.groupBy(users, (each) => each.name);
  Map<string, User> => return sessions;
  { user: User; data: unknown } => return { user, data: user.home };
  { users: User[]; meta: Bag } => const o = { users, meta: { n: users.length } }; return o;
  { data: unknown } => return envelope(u.name);
  Bag[] => return users.filter((each) => each.ssn).map(({ id, home }) => ({ id, home }));
  Json => return { names: us.map((each) => each.name) };
  unknown => return Object.keys(user);
  unknown => return order.user.home;
  unknown => const o = { a: u, b: { n: 1 } }; return o.b;
  unknown => return new Card();
  unknown => return JSON.parse(u.name);
  unknown => let at: any = {}; while (at.next) at = at.next; return at;
`;

const tsconfig = JSON.stringify({ compilerOptions: { lib: ["esnext"], types: [] } });

/** The bodies that are refused, each with its error's code. */
function refusalsAmong(bodies, isTyped = false) {
  const tools = bodies.map((line, at) => {
    const [type, body] = isTyped ? line.split(/ => (.*)/) : [undefined, line];
    const result = type ? `: Promise<${type}>` : "";
    return `/** @tool read */ export async function f${at}()${result} { ${body} }`;
  });
  const text = tools.join("\n") + declarations;
  const { diagnostics } = compileFiles({ "tools.ts": text, "tsconfig.json": tsconfig });
  return new Map(
    diagnostics.map(({ code, span }) => [bodies[positionOf(text, span.start).line - 1], code]),
  );
}

const linesOf = (text) => text.trim().split(/\n\s*/);

test("a result that may hold a hidden value is refused", () => {
  const refusals = refusalsAmong(linesOf(leaking));
  expect(linesOf(leaking).filter((body) => refusals.get(body) !== "hidden-in-result")).toEqual([]);
});

test("one that only looks at a hidden value, computes from it or drops it is not", () => {
  expect(refusalsAmong(linesOf(harmless))).toEqual(new Map());
});

test("an open type that a hidden field may reach is refused", () => {
  const lines = linesOf(leakingOpen);
  const refusals = refusalsAmong(lines, true);
  expect(lines.filter((line) => refusals.get(line) !== "hidden-in-result")).toEqual([]);
});

test("one that no hidden field reaches is not", () => {
  expect(refusalsAmong(linesOf(harmlessOpen), true)).toEqual(new Map());
});

test("an inherited method is judged by its class's type arguments", () => {
  const { codes } = compileFiles({
    "tools.ts": `type U = { name: string;\n/** @hidden */\npin: string };
      abstract class Table<Row> {
        protected rows: Row[] = [];
        /** @tool read */
        all(): unknown[] { return this.rows; }
      }
      export class Users extends Table<U> {}`,
  });
  expect(codes).toEqual(["hidden-in-result"]);
});

test("an open result loads the libraries only where one could hide something", () => {
  const open = "/** @tool read */ export function a(): Record<string, unknown>";
  const library = compileFiles({
    "node_modules/users/index.d.ts":
      "export const user: { name: string;\n/** @hidden */\npin: string };",
    "tools.ts": `import { user } from "users";\n${open} { return user; }`,
  });
  expect(library.codes).toEqual(["hidden-in-result"]);

  const { codes, inputs } = compileFiles({
    "tsconfig.json": '{ "compilerOptions": { "types": ["node"] } }',
    "tools.ts": `${open} { return process.versions; }`,
  });
  expect(codes).toEqual([]);
  expect([...inputs.files.keys()].filter((path) => path.includes("@types/node/"))).toEqual([]);
});

test("the refusal names the field, and its remedies keep it in", async () => {
  const toolOf = (name, type, value) =>
    `\n/** @tool read */ export function ${name}(): ${type} { return ${value}; }`;
  const user = `type U = { name: string;\n/** @hidden */\npin: string };
    const u: U = { name: "n", pin: "LEAK" };`;
  const { report } = compileFiles({
    "tools.ts": user + toolOf("a", "Record<string, string>", "u"),
  });
  expect(report).toContain("`result.pin` may hold the value of `pin`");

  const remedies =
    toolOf("a", "U", "u") + toolOf("b", "Record<string, string>", "{ name: u.name }");
  const server = await loadServer({ "tools.ts": user + remedies });
  for (const tool of ["a", "b"])
    expect((await server.execute(tool, {})).data).toEqual({ name: "n" });
  await server.close();
});
