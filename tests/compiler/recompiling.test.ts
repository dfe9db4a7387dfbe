import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../src/compiler/compile.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { cache, compileFolder } from "./support.ts";

/** Each file with the texts that it may have. `null` is no such file. */
const versions = {
  "a.ts": [
    `import type { Node } from "./types"; import type { User } from "./user"; import { Base } from "./base";
     export class A extends Base { /** See {@link find}. @tool read */ walk(node: Node, user: User): Node { return node; } }`,
  ],
  "b.ts": ["find", "find @name seek"].map(
    (name) => `import type { Edge } from "./types";
      /** @tool read ${name.slice(4)} */ export function find(edge: Edge, page: Page): Edge { return edge; }`,
  ),
  "types.ts": [
    `export type * from "./deep";`,
    `export interface Node { flat: boolean } export interface Edge { to: Node }`,
  ],
  "deep.ts": ["string", "number", "Missing"].map(
    (type) =>
      `export interface Node { id: ${type}; edges: Edge[] } export interface Edge { to: Node }`,
  ),
  "base.ts": ["", "/** @scope a */"].map(
    (comment) =>
      `${comment} export class Base { constructor(/** @env ${comment ? "A" : "B"} */ key: string) {} }`,
  ),
  "globals.d.ts": ["type Page = number;", "type Page = string;"],
  "more.ts": [null, `export {}; declare module "./deep" { interface Edge { weight: number } }`],
  "user.ts": ["export interface User { id: string }"],
  "provider.ts": [
    null,
    `import type { Caller } from "mcpgen"; import type { User } from "./user";
     /** @provide */ export const userOf = (caller: Caller): User => caller;`,
  ],
  "tsconfig.json": ["{}", `{ "exactOptionalPropertyTypes": true }`].map(
    (options) => `{ "compilerOptions": ${options.replace(/^\{/, `{ "lib": ["esnext"], `)} }`,
  ),
};

const contents = ({ servers: [server], diagnostics }) => [
  server?.files,
  server?.manifest,
  diagnostics,
];

test("after any edits, a kept cache gives what a new one gives", async () => {
  const root = makeProject(
    Object.fromEntries(
      Object.entries(versions)
        .filter(([, texts]) => texts[0])
        .map(([path, [text]]) => [path, text]),
    ),
  );
  const config = {
    root,
    project: join(root, "tsconfig.json"),
    servers: [{ out: join(root, "generated") }],
  };
  const edits = Object.entries(versions).flatMap(([path, texts]) =>
    texts.length > 1 ? texts.map((text) => [path, text]) : [],
  );
  const [order] = await fc.sample(
    fc.shuffledSubarray([...edits, ...edits], { minLength: edits.length * 2 }),
    { seed: 3, numRuns: 1 },
  );
  let successes = 0;
  for (const [index, [path, text]] of order.entries()) {
    if (text === null) rmSync(join(root, path), { force: true });
    else writeFiles(root, { [path]: text });
    const warm = compile(config, cache);
    // Another output folder at the same depth has no memory, but spares parsing the libs again.
    const cold = compile({ ...config, servers: [{ out: join(root, `cold-${index}`) }] }, cache);
    expect(contents(warm), `after ${path}`).toEqual(contents(cold));
    successes += warm.servers.length;
  }
  expect(successes).toBeGreaterThan(edits.length / 2);
});

test("the source of a referenced project is followed too", () => {
  const root = makeProject({
    "tsconfig.json": JSON.stringify({
      compilerOptions: { module: "nodenext" },
      include: ["a.ts"],
      references: [{ path: "./shared" }],
    }),
    "shared/package.json": JSON.stringify({
      name: "shared",
      type: "module",
      exports: "./dist/index.js",
    }),
    "shared/tsconfig.json": JSON.stringify({
      compilerOptions: { module: "nodenext", composite: true, outDir: "dist" },
    }),
    "a.ts": `import type { Query } from "shared"; /** @tool read */ export function find(query: Query): void {}`,
  });
  symlinkSync(join(root, "shared"), join(root, "node_modules/shared"));
  for (const field of ["before", "after"]) {
    writeFiles(root, { "shared/index.ts": `export interface Query { ${field}: string }` });
    expect(compileFolder(root).server.manifest.tools[0].inputSchema.required).toEqual([field]);
  }
});
