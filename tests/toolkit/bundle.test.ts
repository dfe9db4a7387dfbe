import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mcpbManifest } from "../../src/cli/bundle/mcpb.ts";
import { makeProject, mcpgen, scratchFolder, writeFiles } from "../support/project.ts";
import { connect } from "./support.ts";

const shop = `import { isMainThread } from "node:worker_threads";
import { Size } from "@/size.js";
import legacy from "legacy";
console.log("Noise while loading");
const loud = (method: () => string) => function (this: unknown) { return method.call(this) + "!"; };
export class Shop {
  constructor(/** @env SHOP_API_KEY */ private readonly key: string) {}
  /** @tool read */ @loud size(): string { return [Size.Large, legacy.ending, this.key].join(" "); }
  /** @tool read @worker */ where(): string { return isMainThread ? "main" : "thread"; }
  /** @resource shop://name */ name(): string { return "小店"; }
}`;

const files = {
  "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  ".env": "SHOP_API_KEY=open-sesame-42\n",
  "node_modules/legacy/index.js": 'exports.ending = require("path").extname(__filename);',
  "node_modules/legacy/index.d.ts": "export const ending: string;",
  "src/size.ts": 'export enum Size { Large = "L" }',
  "src/shop.ts": shop,
};

test("one file serves tools, threads and the SDK's part, with the project gone", async () => {
  const root = makeProject(files);
  const out = join(scratchFolder(), "a b#c", "shop.mjs");
  const { stdout, stderr } = await mcpgen(root, ["bundle", "--out", out]);
  expect(stdout + stderr).toContain("set these there: SHOP_API_KEY");
  expect(readFileSync(out, "utf8")).not.toMatch(new RegExp(`sesame|${RegExp.escape(root)}`));
  rmSync(root, { recursive: true });

  const client = await connect({ args: [out], env: { SHOP_API_KEY: "k" } });
  const text = async (name) => (await client.callTool({ name })).content[0].text;
  expect(client.getServerVersion()).toMatchObject({ name: "sample", version: "1.2.3" });
  expect(await text("size")).toBe("L .mjs k!");
  expect(await text("where")).toBe("thread");
  expect((await client.readResource({ uri: "shop://name" })).contents[0].text).toBe("小店");
});

test("a CommonJS project's bundle runs beside its package.json", async () => {
  const root = makeProject({
    "package.json": '{ "name": "old", "type": "commonjs" }',
    "src/a.ts": `import threads = require("node:worker_threads");
      /** @tool read @worker */ export function where(): string { return threads.isMainThread ? "main" : "thread"; }`,
  });
  await mcpgen(root, ["bundle", "--out", "a b#c.js"]);
  const client = await connect({ args: [join(root, "a b#c.js")] });
  expect((await client.callTool({ name: "where" })).content[0].text).toBe("thread");
});

test("refuses a secret, an addon and a missing package, all at once", async () => {
  const root = makeProject(files);
  writeFiles(root, {
    "src/size.ts": `import "absent";\n${files["src/size.ts"]}\nexport const key = "open-sesame-42";`,
    "node_modules/legacy/index.js": 'module.exports = require("./fast.node");',
  });
  const { status, stderr } = await mcpgen(root, ["bundle", "--out", "shop.mjs"]);
  expect(stderr).toContain("src/size.ts:3 holds the value of SHOP_API_KEY");
  expect(stderr).toContain("src/size.ts imports absent");
  expect(stderr).toContain("native addon");
  expect([status, existsSync(join(root, "shop.mjs"))]).toEqual([1, false]);
});

test.each([
  ["mine.js", "is not a bundle"],
  ["server.exe", "must end in"],
])("refuses --out %s", async (out, message) => {
  const root = makeProject({ "mine.js": "mine" });
  expect((await mcpgen(root, ["bundle", "--out", out])).stderr).toContain(message);
  expect(readFileSync(join(root, "mine.js"), "utf8")).toBe("mine");
});

test("Claude Desktop's settings come from the variables", () => {
  const variable = (name, type, more) => ({
    name,
    required: true,
    secret: false,
    schema: { type },
    ...more,
  });
  const manifest = mcpbManifest(
    { name: "shop", version: "1.0.0" },
    {},
    {
      tools: [{ name: "buy", mode: "write", scopes: [] }],
      resources: [],
      prompts: [],
      variables: [
        variable("API_KEY", "string", { secret: true }),
        variable("PORT", "integer"),
        variable("LIMIT", "number", { required: false }),
      ],
    },
  );
  expect(manifest.user_config).toMatchObject({
    API_KEY: { type: "string", required: true, sensitive: true },
    PORT: { type: "number", sensitive: false },
    LIMIT: { required: false, default: "" },
    MCPGEN_MODES: { default: "" },
  });
  expect(manifest.server.mcp_config.env.API_KEY).toBe("${user_config.API_KEY}");
});
