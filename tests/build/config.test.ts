import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/build/config.ts";
import { readEnvFile } from "../../src/build/env-file.ts";
import { makeProject, repository, scratchFolder, writeFiles } from "../support/project.ts";

const schema = JSON.parse(readFileSync(join(repository, "config.schema.json"), "utf8"));
const fitsSchema = new Ajv().compile(schema);

function projectWith(config, files = {}) {
  const text = typeof config === "string" ? config : JSON.stringify(config);
  return makeProject({ "mcpgen.config.json": text, ...files });
}

async function problemsOf(config, flags) {
  const error = await loadConfig(projectWith(config), flags).catch((thrown) => thrown);
  const { diagnostics, sources } = error.problems;
  return diagnostics.map(({ code, span }) =>
    span ? `${code} at ${sources.get(span.file).slice(span.start, span.end)}` : code,
  );
}

describe("with no configuration", () => {
  test("an empty folder is a project", async () => {
    const root = scratchFolder();
    expect(await loadConfig(root)).toEqual({ root, servers: [{ out: join(root, "generated") }] });
  });

  test("src and tsconfig.json are found, from a folder below too", async () => {
    const root = makeProject({ "src/deep/a.ts": "", "tsconfig.json": "{}" });
    expect(await loadConfig(join(root, "src/deep"))).toEqual({
      root,
      project: join(root, "tsconfig.json"),
      servers: [{ out: join(root, "src/generated") }],
    });
  });
});

test("flags win over the file", async () => {
  const settings = { name: "a", instructions: "Be brief.", include: ["x"], out: "one" };
  const root = projectWith(settings, { "app/tsconfig.json": "{}" });
  expect(fitsSchema(settings)).toBe(true);
  expect(await loadConfig(root, { name: "b", out: "two", project: "app" })).toEqual({
    root,
    project: join(root, "app/tsconfig.json"),
    servers: [{ name: "b", instructions: "Be brief.", include: ["x"], out: join(root, "two") }],
    isPartial: true,
  });
});

test("the top level holds the defaults of `servers`", async () => {
  const settings = {
    out: "gen",
    include: ["src"],
    servers: [{ name: "../Admin tools", include: ["admin"] }, { out: "elsewhere/public" }],
  };
  const root = projectWith(settings);
  const admin = { name: "../Admin tools", include: ["admin"], out: join(root, "gen/-Admin-tools") };
  const open = { include: ["src"], out: join(root, "elsewhere/public") };
  expect(fitsSchema(settings)).toBe(true);
  expect((await loadConfig(root)).servers).toEqual([admin, open]);
  expect((await loadConfig(root, { server: "public" })).servers).toEqual([open]);
});

test("a BOM, CRLF, comments and trailing commas change nothing", async () => {
  const root = projectWith('\uFEFF// Ours.\r\n{\r\n  "name": "票据", /* why */\r\n}\r\n');
  expect((await loadConfig(root)).servers[0].name).toBe("票据");
});

test.for([
  [{ outDir: "x", name: 3 }, ['config-unknown-key at "outDir"', "config-value at 3"]],
  [{ include: "src" }, ['config-value at "src"']],
  [{ include: [""] }, ['config-value at ""']],
  [{ servers: [] }, ["config-value at []"]],
  [{ servers: [{}] }, ["config-value at {}"]],
  [{ servers: [{ name: "a", project: "." }] }, ['config-unknown-key at "project"']],
  [[1], ["config-value at [1]"]],
])("%j is refused, by the schema too", async ([config, expected]) => {
  expect(await problemsOf(config)).toEqual(expected);
  expect(fitsSchema(config)).toBe(false);
});

const two = { servers: [{ name: "a" }, { name: "b" }] };

test.for([
  ['{ "name": "a" "out": "b" }', {}, 'config-syntax at "out"'],
  ["", {}, "config-syntax at "],
  ['{ "name": "a", "name": "b" }', {}, 'config-value at "name"'],
  ['{ "__proto__": {} }', {}, 'config-unknown-key at "__proto__"'],
  [{ project: "nowhere.json" }, {}, "config-no-project"],
  [{ servers: [{ name: "a" }, { out: "x/a" }] }, {}, "config-server-clash"],
  [{ servers: [{ out: "x" }, { out: "x/y" }] }, {}, "config-server-clash"],
  [two, { server: "c" }, "unknown-server"],
  [two, { out: "x" }, "server-not-chosen"],
])("%j with the flags %j is refused", async ([config, flags, expected]) => {
  expect(await problemsOf(config, flags)).toEqual([expected]);
});

describe(".env", () => {
  const text = "OWNER=Åda\nLIMIT=3\n";

  function read(content) {
    const folder = scratchFolder();
    writeFiles(folder, { ".env": content });
    return readEnvFile(join(folder, ".env"));
  }

  test.for([text, `\uFEFF${text}`, text.replaceAll("\n", "\r\n"), text.trim()])(
    "a .env of %j is read",
    (content) => {
      expect({ ...read(content) }).toEqual({ OWNER: "Åda", LIMIT: "3" });
    },
  );

  test("a `#` in quotes is text, and one after a space starts a comment", () => {
    const content = `## Keys\nA="a#b"#c\nB='a\n#b'\nC=c # see issue#1\nD= # none\n`;
    expect({ ...read(content) }).toEqual({ A: "a#b", B: "a\n#b", C: "c", D: "" });
  });

  test.for([
    [".env is not UTF-8", Buffer.from(`\uFEFF${text}`, "utf16le")],
    [".env is not UTF-8", Buffer.from(text, "utf16le").swap16()],
    [".env ends its lines with CR alone", text.replaceAll("\n", "\r")],
    ["the value of TOKEN would end at its `#`", `${text}TOKEN=abc#def`],
    ["the value of COLOR would end at its `#`", `COLOR=#fff\n${text}`],
  ])("refused: %s", ([message, content]) => {
    expect(() => read(content)).toThrow(message);
  });
});
