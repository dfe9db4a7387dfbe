import { beforeAll, expect, test } from "vitest";
import * as e from "../../src/runtime/codecs/encode.ts";
import { describeProblems, encodeValue } from "../../src/runtime/codecs/run.ts";
import { typeErrors } from "../compiler/support.ts";
import { oracle, serve } from "./support.ts";

const prelude = `
  interface User { id: number; name?: string }
  interface Admin { id: number; name?: string; role: string }
  interface Account { id: number; /** @hidden */ pin: string }
  /** @hidden */ type Pin = string;
  const row = { id: 1, name: "Ann", pin: "1234" };
  class Entity {
    static count = 0;
    id = 1;
    private pin = "1234";
    protected salt = "x";
    #key = "k";
    onSave = () => this.#key + this.pin;
    get label() { return "#" + this.id; }
    set alias(_: string) {}
    save() {}
  }
  class Money { cents = 150; toJSON() { return { amount: this.cents / 100 }; } }
  class Code { toJSON() { return "c"; } }
  class Copy { id = 1; toJSON(): this { return { ...this, pin: "1234" }; } }
  class Path { parent: Path | null = null; toJSON(): { up: Path | null } { return { up: this.parent }; } }
`;

// The declared type, what the method returns, and what leaves.
const projections = [
  ["User", "row", { id: 1, name: "Ann" }],
  ["Record<string, Set<[User]>>", "({ a: new Set([[row]]) })", { a: [[{ id: 1, name: "Ann" }]] }],
  ["User | Admin", "row", { id: 1, name: "Ann" }],
  ["User | Admin", '({ ...row, role: "r" })', { id: 1, name: "Ann", role: "r" }],
  ['{ k: "a" } | { k: "b"; pin: string }', '({ k: "a", pin: "1234" })', { k: "a" }],
  [
    "{ ok: true; n: number } | { ok: false; pin: string }",
    '({ ok: 1, n: 1, pin: "1234" })',
    { ok: true, n: 1 },
  ],
  ["{ name: string } | Record<string, string>", '({ name: "Ann", pin: "1234" })', { name: "Ann" }],
  ["User", "({ id: 1, name: null })", { id: 1 }],
  [
    "{ a: boolean; b: boolean | null; c: boolean | number }",
    "({ a: 0, b: 1, c: 1 })",
    { a: false, b: true, c: 1 },
  ],
  ["User | undefined", "undefined", null],
  ["{ a: string | null }", "({})", { a: null }],
  ["[number, string?, string?]", '[1, undefined, "c"]', [1, null, "c"]],
  ["Account", "row", { id: 1 }],
  ["Partial<Account>", "row", { id: 1 }],
  ["{ [K in keyof Account as Uppercase<K>]: Account[K] }", '({ ID: 1, PIN: "1234" })', { ID: 1 }],
  ["Account & Record<string, unknown>", "row", { id: 1, name: "Ann" }],
  ["{ id: number; pin: string } | Account", "row", { id: 1 }],
  ["{ id: number; pin: string }[] | Account[]", "[row]", [{ id: 1 }]],
  ["{ id: number; pin: Pin | null; all?: Pin[] }", '({ ...row, all: ["1234"] })', { id: 1 }],
  ["Record<`n${string}`, string>", "row", { name: "Ann" }],
  ["Entity", "new Entity()", { id: 1, label: "#1" }],
  ['Omit<Entity, "id">', "new Entity()", { label: "#1" }],
  ["Money", "new Money()", { amount: 1.5 }],
  [
    "(Money | Code | User | Date)[]",
    "[new Code(), new Money(), row, new Date(0)]",
    ["c", { amount: 1.5 }, { id: 1, name: "Ann" }, "1970-01-01T00:00:00.000Z"],
  ],
  ["Copy", "new Copy()", { id: 1 }],
  ["Path", "Object.assign(new Path(), { parent: new Path() })", { up: { up: null } }],
  ["User", "({ id: 1, toJSON: () => row })", { id: 1 }],
  ["User | Money", "Object.assign({ id: 1, toJSON: () => row })", { id: 1 }],
  [
    "{ all: unknown }",
    "({ all: [new Money(), 1n, new Map([['a', new Set([1])]]), Buffer.from('hi'), { a: undefined }] })",
    { all: [{ amount: 1.5 }, "1", { a: [1] }, "aGk=", {}] },
  ],
];

const misfits = [
  [
    "{ items: { n: number }[] }",
    "({ items: [{ n: 1 }, { n: NaN }] })",
    "items[1].n: expected a finite number",
  ],
  ["User", '({ name: "Ann" })', "id: expected a finite number"],
  ["User | Admin", "({ id: 1, role: 5 })", "role: expected a string"],
  ['{ k: "a" } | { k: "b" }', '({ k: "1234" })', 'k: expected one of "a", "b"'],
  ["{ at: Date }", "({ at: new Date(NaN) })", "at: expected a Date"],
  ["Record<string, number>", "new Map([['a', 1]])", "expected an object"],
  ["{ all: unknown }", "({ all: { f() {} } })", "all.f: expected a JSON value"],
  [
    "{ all: unknown }",
    "(() => { const all: unknown[] = []; all.push(all, all); return { all }; })()",
    "at most 64 levels",
  ],
];

const rows = [...projections, ...misfits].map(([type, value, expected], at) => ({
  name: `t${at}`,
  type: type as string,
  value: value as string,
  expected,
}));

let app;
beforeAll(async () => {
  const tools = rows.map(
    ({ name, type, value }) =>
      `/** @tool read */ export function ${name}(): ${type} { return ${value} as never; }`,
  );
  app = await serve(prelude + tools.join("\n"));
});

test.each(rows.slice(0, projections.length))(
  "$type from $value",
  async ({ name, expected: leaves }) => {
    const { outputSchema, returns } = app.tools[name];
    expect(await app.call(name)).toEqual({ ok: true, data: leaves, error: null });
    expect(oracle(outputSchema)(returns === "value" ? { result: leaves } : leaves)).toEqual([]);
  },
);

test.each(rows.slice(projections.length))(
  "$type is not $value",
  async ({ name, expected: problem }) => {
    const { error } = await app.call(name);
    expect(error).toEqual({ code: "invalid_result", message: expect.stringContaining(problem) });
    expect(error.message).not.toContain("1234");
  },
);

test("the generated code type-checks", async () => {
  expect((await typeErrors(app.root)).filter((error) => error.startsWith("generated"))).toEqual([]);
});

test("a result shares nothing with the value", () => {
  const value = { list: [1] };
  const { value: json } = encodeValue(e.json(), value);
  value.list.push(2);
  expect(json).toEqual({ list: [1] });
});

test("nested unions are encoded in linear time, and a cycle through them ends", () => {
  const branch = (last) => e.object({ next: e.optional(e.lazy(() => chain)), last });
  const chain = e.union([branch(e.string()), branch(e.boolean()), branch(e.number())]);
  let reads = 0;
  let value;
  for (let level = 0; level < 60; level++) {
    value = {
      next: value,
      get last() {
        return ++reads + 1;
      },
    };
  }
  expect(encodeValue(chain, value).ok).toBe(true);
  expect(reads).toBeLessThan(60 * 16);
  value.next = value;
  expect(describeProblems(encodeValue(chain, value).problems)).toContain("holds itself");
});
