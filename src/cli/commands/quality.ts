import { defineCommand, jsonFlag } from "../command.ts";
import { print, printJson, withProgress } from "../output.ts";
import { directoryPositional, projectRoot } from "../project/files.ts";
import { assess } from "../quality/quality.ts";
import { renderMarkdown } from "../quality/report.ts";

export default defineCommand({
  positionals: { dir: directoryPositional },
  flags: {
    format: { choices: ["json", "markdown"], describe: "How to print (default: json)" },
    json: jsonFlag,
  },
  examples: [
    ["quality", "Print the report as JSON"],
    ["quality --format markdown", "Print it for people to read"],
  ],
  async run({ dir, format, json }) {
    const report = await withProgress("Checking", () => assess(projectRoot(dir)));
    if (format === "markdown" && !json) print(renderMarkdown(report));
    else printJson(report);
    return report.status === "FAIL" ? 1 : 0;
  },
});
