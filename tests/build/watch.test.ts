import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { watchBuilds } from "../../src/build/watch.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { codesOf, toolFile, toolNames } from "./support.ts";

test("watching goes on through broken code, a broken config and moved folders", async () => {
  const root = makeProject({ "src/a/one.ts": "/** @tool */ export function one(): void {}" });
  const builds = watchBuilds(root, {});
  const until = async (isWanted) => {
    for (;;) {
      const { value } = await builds.next();
      if (isWanted(value)) return value;
    }
  };
  const untilTools = (...names) => until(({ ok }) => ok && toolNames(root).join() === names.join());

  await until(({ ok }) => !ok);
  writeFiles(root, { "src/a/one.ts": toolFile("one") });
  await untilTools("one");

  writeFiles(root, { "mcpgen.config.json": "{" });
  expect(codesOf(await until(({ ok }) => !ok))).toEqual(["config-syntax"]);
  expect(toolNames(root)).toEqual(["one"]);
  writeFiles(root, {
    "mcpgen.config.json": '{ "include": ["src/b"] }',
    "spare/two.ts": toolFile("two"),
  });
  renameSync(join(root, "spare"), join(root, "src/b"));
  await untilTools("two");

  rmSync(join(root, "src/b"), { recursive: true });
  writeFiles(root, { "src/b/three.ts": toolFile("three") });
  await untilTools("three");

  // As editors save: a new file, renamed over the old.
  writeFiles(root, { "src/b/three.ts~": toolFile("four") });
  renameSync(join(root, "src/b/three.ts~"), join(root, "src/b/three.ts"));
  await untilTools("four");
});

test("watching goes on when the output cannot be written", async () => {
  const root = makeProject({ "src/one.ts": toolFile("one") });
  const builds = watchBuilds(root, {});
  await builds.next();
  rmSync(join(root, "src/generated/services"), { recursive: true });
  writeFiles(root, { "src/generated/services": "a file, where a folder must be" });
  expect(codesOf((await builds.next()).value)).toEqual(["build-interrupted"]);

  rmSync(join(root, "src/generated/services"));
  writeFiles(root, { "src/one.ts": toolFile("two") });
  expect((await builds.next()).value.ok).toBe(true);
  expect(toolNames(root)).toEqual(["two"]);
});

test("one edit is one build, though the file is watched for its code too", async () => {
  const root = makeProject({ "src/one.ts": toolFile("one") });
  const builds = watchBuilds(root, {}, { alsoWatch: () => [join(root, "src/one.ts")] });
  await builds.next();
  // Files that were written within one tick of the clock are read again, and rightly so.
  await sleep(50);
  writeFiles(root, { "src/one.ts": "/** @tool reed */ export function one(): void {}" });
  expect((await builds.next()).value.ok).toBe(false);
  const next = builds.next();
  await sleep(100);
  writeFiles(root, { "src/one.ts": toolFile("two") });
  expect((await next).value.ok).toBe(true);
});
