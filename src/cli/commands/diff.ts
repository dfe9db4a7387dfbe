import { preview } from "../../build/build.ts";
import { loadConfig, serverId } from "../../build/config.ts";
import { BuildError } from "../../build/problems.ts";
import { defineCommand, jsonFlag, serverFlag } from "../command.ts";
import { Baseline } from "../diff/baseline.ts";
import { compareManifests, emptySurface } from "../diff/manifests.ts";
import { renderMarkdown, renderText } from "../diff/render.ts";
import { pairServers } from "../diff/servers.ts";
import { note, print, printJson, shortPath, withProgress } from "../output.ts";

export default defineCommand({
  positionals: { ref: { type: "string", describe: "A branch, tag or commit (default: HEAD)" } },
  flags: {
    format: { choices: ["text", "markdown", "json"], describe: "How to print (default: text)" },
    json: jsonFlag,
    server: serverFlag,
  },
  examples: [
    ["diff", "Show what changed since the last commit"],
    ["diff origin/main --format markdown", "Write a comment for a pull request"],
  ],
  async run({ ref = "HEAD", format, json, server }) {
    const config = await loadConfig(process.cwd(), { server });
    const baseline = await Baseline.at(config.root, ref);
    const result = await withProgress("Compiling", () => preview(config));
    if (!result.ok) throw new BuildError(result.diagnostics, result.sources);

    const pairs = await pairServers(baseline, result.compiled, config);
    const changes = pairs.flatMap(({ server, before, after }) => {
      if (!before) note(`${ref} has no manifest in ${shortPath(server.out)}, so all is new.`);
      const prefix = pairs.length > 1 ? `${serverId(server)}: ` : "";
      return compareManifests(before ?? emptySurface, after ?? emptySurface).map((change) => ({
        ...change,
        subject: prefix + change.subject,
      }));
    });

    const report = { ref, ok: changes.every(({ severity }) => severity === "safe"), changes };
    if (json || format === "json") printJson(report);
    else print(format === "markdown" ? renderMarkdown(report) : renderText(report));
    return report.ok ? 0 : 1;
  },
});
