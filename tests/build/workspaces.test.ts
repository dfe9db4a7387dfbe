import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readManifest } from "../../src/build/result.ts";
import { makeProject, scratchFolder, writeFiles } from "../support/project.ts";
import { buildIn } from "./support.ts";

const json = JSON.stringify;
const user = (field) => `import type { Role } from "#role";
  export interface User { role: Role; ${field}: string; /** @hidden */ pin: string }`;

/** An app beside the package `core`, whose last build is stale and has no comments. */
function makeWorkspace({ options = {}, built = "dist/index.d.ts", core = {}, app = {} }) {
  const folder = scratchFolder();
  writeFiles(join(folder, "core"), {
    "package.json": json({ name: "core", type: "module", exports: { types: `./${built}` } }),
    "tsconfig.json": json({
      compilerOptions: { module: "preserve", paths: { "#role": ["./src/role.ts"] }, ...options },
    }),
    "src/index.ts": `export * from "./user";\nexport class Db {}`,
    "src/user.ts": user("email"),
    "src/role.ts": 'export enum Role { Admin = "admin" }',
    [built]: "export interface User { pin: string }\nexport declare class Db {}",
    ...core,
  });
  const root = makeProject(
    {
      "src/a.ts": `import { Db, type User } from "core";
        export class Users {
          constructor(db: Db) {}
          /** @tool read */ me(): User { throw new Db(); }
        }`,
      ...app,
    },
    join(folder, "app"),
  );
  symlinkSync(join(folder, "core"), join(root, "node_modules/core"));
  return root;
}

async function resultIn(root) {
  const { servers, diagnostics } = await buildIn(root);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  const [server] = servers;
  return { server, fields: Object.keys(readManifest(server).tools[0].outputSchema.properties) };
}

const viaPaths = {
  compilerOptions: {
    module: "preserve",
    allowImportingTsExtensions: true,
    paths: { core: ["../core/dist/index.d.ts"] },
  },
};

test.for([
  ["tsc", { options: { rootDir: "src", outDir: "lib" }, built: "lib/index.d.ts" }],
  ["tsc, from its top folder", { options: { outDir: "out" }, built: "out/src/index.d.ts" }],
  ["tsc, with types apart", { options: { declarationDir: "dist/t" }, built: "dist/t/index.d.ts" }],
  ["a bundler", { options: { noEmit: true }, built: "dist/index.d.mts" }],
  ["a bundler, and found through `paths`", { app: { "tsconfig.json": json(viaPaths) } }],
])("a workspace's package built by %s is read from its sources", async ([, layout]) => {
  const root = makeWorkspace(layout);
  const { server, fields } = await resultIn(root);
  expect(fields).toEqual(["role", "email"]);
  // Node runs its build: its enum is no obstacle, and its class is not imported by a path.
  expect(server).toMatchObject({ obstacles: [], requiredServices: ["users"] });

  writeFiles(root, { "../core/src/user.ts": user("phone") });
  expect((await resultIn(root)).fields).toEqual(["role", "phone"]);
});

test("what its build would strip as @internal is not sent", async () => {
  const source = `export class User {
    id = 1;
    // @internal
    cache = "";
    constructor(readonly name: string, /** @internal */ readonly salt: string) {}
  }`;
  const root = makeWorkspace({ options: { stripInternal: true }, core: { "src/user.ts": source } });
  expect((await resultIn(root)).fields.sort()).toEqual(["id", "name"]);
});

test("declarations that were written by hand are read as they are", async () => {
  expect((await resultIn(makeWorkspace({ built: "types/index.d.ts" }))).fields).toEqual(["pin"]);
});
