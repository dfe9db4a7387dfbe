import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { coldBuild, edit, emptyNode } from "../harness/builds.ts";
import { launch } from "../harness/client.ts";
import { run } from "../harness/command.ts";
import { compareStarts } from "../harness/load.ts";
import { mcpgenBin, userFolder } from "../harness/options.ts";
import { makeProject, mcpgen } from "../harness/project.ts";
import { takeTurns } from "../harness/turns.ts";
import type { Row } from "../report/row.ts";
import { query, searchProject } from "../workloads/search.ts";

export const title = "Commands";

interface Command {
  readonly args: string[];
  /** What its output must hold. */
  readonly prints: RegExp;
  readonly atMost?: number;
}

const commands: Command[] = [
  { args: ["list"], prints: /search_4/, atMost: 5 },
  { args: ["call", "search_4", JSON.stringify(query(7))], prints: /query 7/, atMost: 5 },
  { args: ["status", "--json"], prints: /"modes"/ },
  { args: ["build", "--check", "--json"], prints: /"ok": ?true/ },
  { args: ["diff", "--json"], prints: /"changes": ?\[\]/ },
  { args: ["validate", "--json"], prints: /PASS/ },
  { args: ["quality"], prints: /"status"/ },
  { args: ["install", "cursor", "--json"], prints: /mcp\.json/ },
  { args: ["bundle", "--out", "bundle/server.mjs", "--json"], prints: /server\.mjs/ },
  { args: ["init", "--json"], prints: /^\{/ },
];

/** `install` and the templates must never touch the real home folder. */
const home = join(userFolder, "home");
const env = { HOME: home, USERPROFILE: home, APPDATA: home };

export async function* measure(): AsyncGenerator<Row> {
  mkdirSync(home, { recursive: true });
  yield await create();
  for (const tools of [5, 500]) {
    const root = committedProject(tools);
    for (const command of commands) yield await time(command, root, `, ${tools} tools`);
    mcpgen(root, ["build"]); // `init` has changed package.json.
    yield await serve(root, tools);
    yield await dev(root, tools);
  }
}

function committedProject(tools: number): string {
  const root = makeProject(`commands-${tools}`, {
    ...searchProject(tools),
    ".gitignore": "node_modules/\nbundle/\n",
  });
  mcpgen(root, ["build"]);
  const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Start"]]) {
    run("git", args, root, env);
  }
  return root;
}

async function time({ args, prints, atMost }: Command, root: string, size: string): Promise<Row> {
  const once = () => {
    const { ms, stdout } = mcpgen(root, args, env);
    assert.match(stdout, prints);
    return ms;
  };
  if (atMost) once(); // The target is for a run with nothing to rebuild.
  const figures = await takeTurns(
    { mcpgen: once, "node -e 0": () => emptyNode(root) },
    atMost ? 9 : 1,
  );
  const name = args.includes("--check") ? "build --check" : args[0];
  return { work: `\`${name}\`${size}`, unit: "ms", figures, ...(atMost && { atMost }) };
}

function create(): Promise<Row> {
  const folder = join(userFolder, "projects/created");
  rmSync(folder, { recursive: true, force: true });
  const args = ["create", folder, "--no-install", "--json"];
  return time({ args, prints: /created/ }, userFolder, " without its install");
}

async function serve(root: string, tools: number): Promise<Row> {
  const subjects = {
    mcpgen: { args: [mcpgenBin, "serve"], cwd: root },
    "node main.ts": { args: ["src/generated/main.ts"], cwd: root },
  };
  const { time: figures } = await compareStarts(subjects, tools, 3);
  return { work: `\`serve\` to tool list, ${tools} tools`, unit: "ms", figures };
}

/** From saving an edit until a connected client lists it. */
async function dev(root: string, tools: number): Promise<Row> {
  const twin = makeProject("commands-cold", searchProject(tools));
  const subject = { args: [mcpgenBin, "dev"], cwd: root };
  await using client = await launch(subject, { transport: "stdio", era: "legacy" }, false);

  const serveEdit = async () => {
    await sleep(300);
    const announced = client.notified("notifications/tools/list_changed");
    const marker = edit(root);
    const start = performance.now();
    await announced;
    const { result } = await client.request("tools/list");
    const ms = performance.now() - start;
    assert.ok(JSON.stringify(result).includes(marker), "The new list lacks the edit.");
    return ms;
  };
  await serveEdit();
  const figures = await takeTurns({ mcpgen: serveEdit, "cold build": () => coldBuild(twin).ms }, 3);
  return { work: `\`dev\` serves an edit, ${tools} tools`, unit: "ms", figures, atMost: 0.33 };
}
