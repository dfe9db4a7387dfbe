import { beforeAll, expect, test } from "vitest";
import { compileFiles, typeErrors } from "../compiler/support.ts";
import { serve } from "./support.ts";

const wide = Array.from({ length: 60 }, (_, at) => `field${at}: string`).join("; ");

let app;
beforeAll(async () => {
  app = await serve({
    "node_modules/library/package.json": '{ "name": "library", "types": "index.d.ts" }',
    "node_modules/library/index.d.ts": `
      /** Makes every property easier to read. */
      export type Tidy<T> = { [K in keyof T]: T[K] };
      export interface Query {
        /** @format int64 @minimum 1 @default 30 */ size?: number;
        /** @default whatever the account prefers */ locale?: string;
        unused?: never;
      }
      export interface Client { send(body: Missing): void }`,
    "tools.ts": `
      import type { Elicit } from "mcpgen";
      import type { Query, Tidy } from "library";
      declare enum Priority { /** Can wait. */ Low = 1, High = 2 }
      /** A mailbox. @format email */ type Email = string;
      interface Settings {
        /** @defaultValue 20 */ size?: number;
        /** @default dark */ theme: "light" | "dark";
        /** @default { tags: ['a'] } */ filter?: { tags: string[] };
        /** @default Priority.High */ priority?: Priority;
        /** @hidden @default "api" */ source: string;
      }
      interface Wide { ${wide} }
      interface Small { a: string }
      interface Tree { children: Tree[] }

      /**
       * @tool read
       * @param to - Who gets it.
       * @param range.from - The first.
       */
      export function described(
        to: Email,
        copy: Email | null,
        priority: Priority,
        at: [lat: number, lon: number],
        range: { from: Date },
        /** Most to return. @integer @minimum 1 @maximum 50 @example 5 */ limit = 10,
        /** @header Region */ region?: string,
      ): { to: Email; /** @integer @minimum 1 */ n: number } { return { to, n: 0.5 }; }

      /** @tool read */ export function create(settings: Settings): string { return JSON.stringify(settings); }
      /** @tool read */ export function update(patch: Omit<Partial<Settings>, "filter">): string { return JSON.stringify(patch); }
      /** @tool read */ export function destructured({ n = 3 }: { n?: number } = {}): number { return n; }
      /** @tool read */ export function hidden(/** @hidden */ by = "me", /** @hidden */ then?: () => void, n?: number): string { return by; }
      /** @tool read */ export function shared(a: Wide, b: Wide[], c: Small, d: Small, e: Tree): void {}
      /** @tool read */ export function tree(root: Tree): Tree { return root; }
      /** @tool read */ export function library(query: Tidy<Query>, other?: Tidy<Small>): string { return JSON.stringify(query); }
      /** @tool read */ export function bounded<K extends keyof Small>(key: K): Small[K] { return key; }
      /** @tool read @param answer - Who? */ export function form(answer: Elicit<{
        /** @title Mail */ to: Email;
        /** @integer @minimum 1 @default 2 */ n: number;
        sure?: boolean;
        tags: ("a" | "b")[];
      }>): void {}`,
  });
});

test("a description says what the schema cannot", () => {
  expect(app.tools.described.inputSchema).toEqual({
    type: "object",
    properties: {
      to: { type: "string", format: "email", description: "Who gets it. (format email)" },
      copy: {
        anyOf: [
          { type: "string", format: "email", description: "A mailbox. (format email)" },
          { type: "null" },
        ],
      },
      priority: { type: "integer", description: "One of 1 = Low: Can wait, 2 = High" },
      at: {
        type: "array",
        items: { type: "number" },
        minItems: 2,
        maxItems: 2,
        description: "In order: [lat: number, lon: number]",
      },
      range: {
        type: "object",
        properties: {
          from: {
            type: "string",
            format: "date-time",
            description: "The first. (a date-time with an offset, such as 2030-01-31T09:30:00Z)",
          },
        },
        required: ["from"],
      },
      limit: {
        type: "integer",
        minimum: 1,
        maximum: 50,
        description: "Most to return. (1 to 50; default 10; example: 5)",
      },
      region: { type: "string", "x-mcp-header": "Region" },
    },
    required: ["to", "copy", "priority", "at", "range"],
  });
});

test("an output schema has no constraints", () => {
  expect(app.tools.described.outputSchema.properties).toEqual({
    to: { type: "string", description: "A mailbox." },
    n: { type: "number" },
  });
});

test("defaults are filled in, but never into a partial update", async () => {
  const filled = { size: 20, theme: "dark", filter: { tags: ["a"] }, priority: 2, source: "api" };
  expect(JSON.parse((await app.call("create")).data)).toEqual(filled);
  expect(app.tools.create.inputSchema.required).toEqual([]);
  expect((await app.call("create", { source: "me" })).error.code).toBe("invalid_arguments");
  expect((await app.call("update")).data).toBe("{}");
  expect(app.tools.destructured.inputSchema.properties.n.description).toBe("Default 3");
});

test("a hidden parameter keeps its own default", async () => {
  expect(Object.keys(app.tools.hidden.inputSchema.properties)).toEqual(["n"]);
  expect((await app.call("hidden")).data).toBe("me");
  expect((await app.call("hidden", { by: "you" })).error.code).toBe("invalid_arguments");
});

test("the generated code type-checks", async () => {
  expect((await typeErrors(app.root)).filter((error) => error.startsWith("generated"))).toEqual([]);
});

test("$defs holds what is recursive, or large and used twice", () => {
  const { properties, $defs } = app.tools.shared.inputSchema;
  expect(Object.keys($defs)).toEqual(["Wide", "Tree"]);
  expect([properties.a, properties.b.items]).toEqual([
    { $ref: "#/$defs/Wide" },
    { $ref: "#/$defs/Wide" },
  ]);
  expect(properties.d.properties).toEqual({ a: { type: "string" } });
  expect(app.tools.tree.inputSchema).toMatchObject({ type: "object", required: ["children"] });
});

test("a library's tags are kept where they make sense, and its defaults are its own to apply", async () => {
  expect(app.tools.library.inputSchema.properties.query).toEqual({
    type: "object",
    properties: {
      size: { type: "number", minimum: 1, description: "At least 1; default 30" },
      locale: { type: "string" },
    },
  });
  expect((await app.call("library", { query: {} })).data).toBe("{}");
});

test("a type parameter stands for its bound", () => {
  expect(app.tools.bounded.inputSchema.properties.key).toEqual({ type: "string", enum: ["a"] });
});

test("a form uses the protocol's own subset", () => {
  expect(app.tools.form.forms.answer).toEqual({
    type: "object",
    properties: {
      to: { type: "string", format: "email", title: "Mail", description: "A mailbox." },
      n: { type: "integer", minimum: 1, default: 2 },
      sure: { type: "boolean" },
      tags: { type: "array", items: { type: "string", enum: ["a", "b"] } },
    },
    required: ["to", "tags"],
  });
});

test("order follows the source, whatever the checker met first", () => {
  const tool = `
    interface Row { z: 1; y: 2; x: 3 }
    const sizes = ["m", "l", "s"] as const;
    /** @tool read */
    export function last(a: "z" | "x" | "y", b: keyof Row, c: Pick<Row, "x" | "z">, d: (typeof sizes)[number], e: Record<"y" | "x", 1>) {}`;
  const before = '/** @tool read */ export function first(a: "s" | "x" | "l" | "y" | "z", b: 3) {}';
  const [alone, after] = [tool, before + tool].map((source) => {
    const { tools } = compileFiles({ "tools.ts": source }).server.manifest;
    return tools.find(({ name }) => name === "last").inputSchema.properties;
  });
  expect(JSON.stringify(after)).toBe(JSON.stringify(alone));
  expect(
    [alone.a.enum, alone.d.enum, alone.c.required, alone.e.required].map((list) => list.join("")),
  ).toEqual(["zxy", "mls", "zx", "yx"]);
});
