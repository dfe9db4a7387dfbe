// The docs' examples: each page's `file=` blocks are one project, which must build and type-check.
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "../src/serve/settings/resolve.ts";
import { buildIn } from "./build/support.ts";
import { makeProject, repository, run } from "./support/project.ts";

const pages = globSync(["*.md", "docs/*.md", "fixtures/apps/*/README.md"], { cwd: repository }).map(
  (page) => ({ page, text: readFileSync(join(repository, page), "utf8") }),
);

function examplesOf(text) {
  const blocks = text.matchAll(/^```\w+ file=(\S+)(?: prints="(.*)")?\n([^]*?)^```$/gm);
  return [...blocks].map(([, path, prints, content]) => ({ path, prints, content }));
}

const { compilerOptions } = JSON.parse(readFileSync(join(repository, "tsconfig.json"), "utf8"));
const tsconfig = JSON.stringify({
  compilerOptions: { ...compilerOptions, noUnusedLocals: false, noUnusedParameters: false },
});

// The tutorial's own test follows it step by step.
const withExamples = pages.filter(
  ({ page, text }) => page !== "docs/tutorial.md" && /^```ts file=/m.test(text),
);

test.each(withExamples)("the examples in $page work", async ({ text }) => {
  const examples = examplesOf(text);
  const files = Object.fromEntries(examples.map(({ path, content }) => [path, content]));
  const root = makeProject({ "tsconfig.json": tsconfig, ...files });
  expect(await buildIn(root)).toMatchObject({ ok: true });
  const tsc = join(repository, "node_modules/.bin/tsc");
  expect(await run(tsc, [], { cwd: root })).toMatchObject({ status: 0, stdout: "" });
  for (const { path, prints } of examples.filter((example) => example.prints)) {
    expect((await run(process.execPath, [path], { cwd: root })).stdout).toBe(`${prints}\n`);
  }
  for (const { path } of examples.filter((example) =>
    /(?<!mcpgen\.)config\.json$/.test(example.path),
  )) {
    await expect(readSettings([], { MCPGEN_CONFIG: join(root, path) })).resolves.toBeDefined();
  }
});

test.each(pages)("the links in $page lead somewhere", ({ page, text }) => {
  const prose = text.replaceAll(/^```[^]*?^```$/gm, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
    ([, to, anchor]) => {
      const target = join(repository, to ? join(dirname(page), to) : page);
      return (
        !existsSync(target) || (anchor && !anchorsOf(readFileSync(target, "utf8")).includes(anchor))
      );
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

function anchorsOf(text) {
  return [...text.matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
