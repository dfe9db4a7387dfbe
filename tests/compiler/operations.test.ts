import { join } from "node:path";
import { expect, test } from "vitest";
import { renderDiagnostics } from "../../src/compiler/diagnostics/render.ts";
import { repository } from "../support/project.ts";
import { compileFiles, importFile, loadServer, readFolder, writeOutput } from "./support.ts";
import { decodeValue } from "../../src/runtime/codecs/run.ts";

function manifestOf(source) {
  const { server, report } = compileFiles({ "a.ts": source });
  if (!server) throw new Error(report);
  return server.manifest;
}

test("a class's tags hold for its methods, and scopes add up", () => {
  const { tools } = manifestOf(`
    export class BusyError extends Error {}
    /** @scope base @timeout 1s @throws {@link BusyError} */
    abstract class Base {
      /**
       * Old words.
       * @tool write
       * @scope inherited
       * @confirm Erase {id}?
       * @param id - Which one.
       */
      erase(id: string): void {}
    }
    /** @prefix shop @scope heir @rateLimit 5/min @closedWorld */
    export class Shop extends Base {
      /** New words. @timeout 2s */
      override erase(id: string): void {}
      /** @tool read @name look @title Look around @scope a, b @idempotent @nonDestructive @task */
      browse(): void {}
    }`);
  const shared = { rateLimit: "5/min", closedWorld: true, errors: ["busy"] };
  expect(tools).toMatchObject([
    {
      ...shared,
      name: "shop_erase",
      description: "New words.",
      source: "a.ts#Shop.erase",
      mode: "write",
      scopes: ["base", "heir", "inherited"],
      confirm: "Erase {id}?",
      timeout: "2s",
      inputSchema: { properties: { id: { description: "Which one." } } },
    },
    {
      ...shared,
      name: "shop_look",
      title: "Look around",
      scopes: ["base", "heir", "a", "b"],
      timeout: "1s",
      idempotent: true,
      nonDestructive: true,
      task: "optional",
    },
  ]);
  expect(tools[0]).not.toHaveProperty("idempotent");
});

test("a confirmation shows the defaults that the method will run with", async () => {
  const source = `
    /** @tool write @confirm Delete {path}, older than {days} days, purge: {purge}? */
    export function wipe(path: string, days = 30, purge = true): void {}`;
  const server = await loadServer({ "a.ts": source }, { confirm: "token" });
  const { error } = await server.execute("wipe", { path: "a", days: 7 });
  expect(error.message).toContain("Delete a, older than 7 days, purge: true?");
});

test("descriptions come from TSDoc and JSDoc, with links as wire names", () => {
  const [find] = manifestOf(`
    /** @prefix shop */
    export class Shop {
      /**
       * Find things. Then {@link getThing} or {@link Shop.getThing}.
       * @tool read
       * @param {string} text Words, as for {@link getThing}.
       * @param {object} [filter]
       * @param filter.tags - Any of these.
       * @returns The ids.
       */
      find(text: string, filter?: { tags: string[]; /** From {@link getThing}. */ id?: string }): void {}
      /** @tool read */
      getThing(): void {}
    }`).tools;
  expect(find.description).toBe(
    "Find things. Then shop_get_thing or shop_get_thing.\n\nReturns: The ids.",
  );
  expect(find.inputSchema.properties).toMatchObject({
    text: { description: "Words, as for shop_get_thing." },
    filter: {
      properties: {
        tags: { description: "Any of these." },
        id: { description: "From shop_get_thing." },
      },
    },
  });
});

test("the rows of resources and prompts call their methods and helpers", async () => {
  const compilation = compileFiles(
    readFolder(join(repository, "fixtures/cases/resources-and-prompts")),
  );
  writeOutput(compilation);
  const { libraryOperations } = await importFile(compilation.root, "generated/services/library.ts");
  const { Library } = await importFile(compilation.root, "library.ts");
  const { resources, prompts } = libraryOperations(new Library());
  const call = (row, sent) => row.call(decodeValue(row.input, sent).value);

  expect(Object.values(resources).map(({ output }) => output.kind)).toEqual([
    "body",
    "object",
    "body",
  ]);
  expect(await call(resources.book, { id: "1" })).toEqual({ id: 1, format: "short" });
  expect(await call(resources.book, { id: "2" })).toBeUndefined();
  expect(resources.book.list({ caller: { id: "ada" } })[1].name).toBe("ada");
  expect(resources.book.complete).toEqual({ format: ["short", "long"] });
  expect(await resources.file.complete.path("a", { other: "c" })).toEqual(["a/b", "c"]);
  expect(prompts.review.arguments).toEqual([
    { name: "id", required: true },
    { name: "tone", description: "How to put it.", required: false },
  ]);
  expect(call(prompts.review, { id: "1" })[0].content).toBe("Review book 2, plain.");
  expect(prompts.greet.complete.name()).toEqual(["Ada"]);
});

test("a row says what keeps it off the fast path", () => {
  const { server } = compileFiles({
    "a.ts": `import type { Context } from "mcpgen";
      export interface Log { write(): void }
      /** @provide */ export const logFor = (context: Context): Log => ({ write() {} });
      /** @tool read */ export function plain(text: string): void {}
      /** @tool read */ export function indirect(log: Log): void {}
      /** @tool read */ export function routed(/** @header Region */ region: string): void {}`,
  });
  const rows = server.files[0].text.split("tool(").slice(1);
  expect(rows.map((row) => /uses\w+/.exec(row)?.[0])).toEqual([
    undefined,
    "usesContext",
    "usesHeaders",
  ]);
});

test("a diagnostic shows its place, cause, code and remedy", () => {
  const { report, diagnostics, root, inputs } = compileFiles({
    "src/a.ts":
      "\uFEFF// 一\r\n/** 删除 @tool write @scopes admin */\r\nexport function erase(): void {}",
  });
  expect(report.split("\n")).toEqual([
    "src/a.ts:2:20 - error unknown-tag: @scopes is not a tag, but it is close to @scope.",
    "",
    "  2 | /** 删除 @tool write @scopes admin */",
    "    |                      ~~~~~~~~~~~~~",
    "",
    "  Write @scope, or put the word in backticks if it is not meant as a tag.",
  ]);
  expect(renderDiagnostics(diagnostics, { root, sources: inputs.files, color: true })).toContain(
    "\u001B[31m",
  );
});
