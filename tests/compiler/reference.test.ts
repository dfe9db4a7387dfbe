// These files are made from the compiler's tables. `npx vitest run tests/compiler/reference -u` renews them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { buildEntries } from "../../src/compiler/diagnostics/entries/build.ts";
import { declarationEntries } from "../../src/compiler/diagnostics/entries/declarations.ts";
import { typeEntries } from "../../src/compiler/diagnostics/entries/types.ts";
import { tagRules } from "../../src/compiler/model/tags.ts";
import { repository } from "../support/project.ts";

async function formatted(path, text) {
  return format(text, { ...(await resolveConfig(path)), filepath: path });
}

const introduction = `# Diagnostics

A build reports all of its problems at once, each with a place, a cause and a remedy. An error stops
the build, with exit status 1, and leaves the last good output. A notice does not stop it.

This page is generated from the catalog in \`src/compiler/diagnostics/entries\`. ‹Name› stands for what
a message fills in.`;

function section(title, entries) {
  const asText = (text) =>
    text
      .replaceAll(/\{\{(\w+)\}\}/g, "‹$1›")
      .replaceAll(/`[^`]*`|([<*_])/g, (all, mark) => (mark ? `\\${mark}` : all));
  const described = Object.entries(entries).map(
    ([code, { message, remedy, severity }]) =>
      `### ${code}\n\n${severity === "notice" ? "Notice: " : ""}${asText(message)}\n\n${asText(remedy)}`,
  );
  return [`## ${title}`, ...described].join("\n\n");
}

test("docs/diagnostics.md is the catalog", async () => {
  const path = join(repository, "docs/diagnostics.md");
  const page = [
    introduction,
    section("Tags, declarations and wiring", declarationEntries),
    section("Types and values", typeEntries),
    section("Configuration and output", buildEntries),
  ];
  await expect(await formatted(path, page.join("\n\n"))).toMatchFileSnapshot(path);
});

test("no code is in two parts of the catalog", () => {
  const codes = [declarationEntries, typeEntries, buildEntries].flatMap(Object.keys);
  expect(codes).toEqual([...new Set(codes)]);
});

test("tsdoc.json defines each tag that TSDoc lacks", async () => {
  const standard = "defaultValue deprecated example param remarks returns throws".split(" ");
  const tagDefinitions = Object.entries(tagRules)
    .filter(([name]) => !standard.includes(name))
    .map(([name, { takes, repeats }]) => ({
      tagName: `@${name}`,
      syntaxKind: takes === "nothing" ? "modifier" : "block",
      allowMultiple: repeats,
    }));
  const $schema = "https://developer.microsoft.com/json-schemas/tsdoc/v0/tsdoc.schema.json";
  const path = join(repository, "tsdoc.json");
  await expect(
    await formatted(path, JSON.stringify({ $schema, tagDefinitions })),
  ).toMatchFileSnapshot(path);
});

test("each tag is in the docs", () => {
  const pages = ["tags", "types", "wiring"].map((name) =>
    readFileSync(join(repository, `docs/${name}.md`), "utf8"),
  );
  const missing = Object.keys(tagRules).filter(
    (name) => !new RegExp(`@${name}\\b`).test(pages.join("")),
  );
  expect(missing).toEqual([]);
});
