// Where a result's type is inferred, no `@hidden` value leaves, and harmless code still builds.
import { expect, test } from "vitest";
import { positionOf } from "../../src/compiler/diagnostics/render.ts";
import { compileFiles } from "./support.ts";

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

const tsconfig = JSON.stringify({ compilerOptions: { lib: ["esnext"], types: [] } });

/** The bodies that are refused, each with its error's code. */
function refusalsAmong(bodies) {
  const tools = bodies.map(
    (body, at) => `/** @tool read */ export async function f${at}() { ${body} }`,
  );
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
