import { Builder, check } from "../../build/build.ts";
import { loadConfig, type Overrides } from "../../build/config.ts";
import { asFailedBuild, type Outcome } from "../../build/result.ts";
import { defineCommand, jsonFlag, serverFlag, textFlag } from "../command.ts";
import { CliError } from "../error.ts";
import { count, note, print, printJson, shortPath, withProgress } from "../output.ts";
import { describeOutput, describeStart } from "../reporting/build-summary.ts";

export default defineCommand({
  flags: {
    check: { type: "boolean", describe: "Write nothing, and exit 1 if the output is not current" },
    watch: { type: "boolean", describe: "Build again after each edit" },
    project: { ...textFlag, describe: "The tsconfig to read the sources with" },
    include: { ...textFlag, array: true, describe: "Globs of the files whose tags are served" },
    out: { ...textFlag, describe: "The folder of the generated files" },
    name: { ...textFlag, describe: "The name that clients see" },
    instructions: { ...textFlag, describe: "What the model should know about the server" },
    server: serverFlag,
    json: jsonFlag,
  },
  examples: [
    ["build", "Generate the server"],
    ["build --check", "In CI: fail if it is stale"],
    ["build --watch", "Keep it current"],
    ['build --include "src/api/**" --out src/mcp', "Choose the sources and the folder"],
  ],

  async run(args) {
    const { project, include, out, name, instructions, server } = args;
    const flags: Overrides = { project, include, out, name, instructions, server };
    if (args.watch && (args.check || args.json)) {
      throw new CliError(`--watch does not go with --${args.check ? "check" : "json"}.`);
    }
    if (args.watch) return watch(flags);

    const outcome = await withProgress("Building", async () => {
      const config = await loadConfig(".", flags);
      return args.check ? check(config) : new Builder().build(config);
    }).catch(asFailedBuild);
    const ok = outcome.ok && !(args.check && outcome.changes.length > 0);

    if (args.json) {
      printJson({ ok, ...(await import("../reporting/build-json.ts")).buildJson(outcome) });
    } else {
      await showProblems(outcome);
      if (args.check) showDrift(outcome);
      else showServers(outcome, flags);
    }
    return ok ? 0 : 1;
  },
});

async function showProblems(outcome: Outcome): Promise<void> {
  if (outcome.diagnostics.length === 0) return;
  (await import("../reporting/errors.ts")).reportProblems(outcome);
}

function showServers({ servers, changes }: Outcome, flags: Overrides): void {
  const { server: chosen, ...shaping } = flags;
  const circumstances = {
    isOneOfSeveral: servers.length > 1 || chosen !== undefined,
    hasFlags: Object.values(shaping).some((value) => value !== undefined),
  };
  for (const server of servers) {
    print(describeOutput(server, changes));
    print(describeStart(server, circumstances));
  }
}

function showDrift({ servers, changes }: Outcome): void {
  if (changes.length === 0) return servers.forEach((server) => print(describeOutput(server, [])));
  for (const { kind, path } of changes) note(`${kind}: ${shortPath(path)}`);
  note(`\n${count(changes.length, "generated file")} out of date. Run \`mcpgen build\`.`);
}

async function watch(flags: Overrides): Promise<void> {
  const { watchBuilds } = await import("../../build/watch.ts");
  let isFirstGood = true;
  for await (const build of watchBuilds(".", flags)) {
    await showProblems(build);
    if (isFirstGood) showServers(build, flags);
    else for (const server of build.servers) print(describeOutput(server, build.changes));
    isFirstGood &&= !build.ok;
    print("Watching for changes.");
  }
}
