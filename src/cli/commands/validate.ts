import { defineCommand, jsonFlag } from "../command.ts";
import { printJson } from "../output.ts";
import { directoryPositional, projectRoot } from "../project/files.ts";
import { printValidation, validate } from "../validate/validate.ts";

export default defineCommand({
  positionals: { dir: directoryPositional },
  flags: { json: jsonFlag },
  examples: [
    ["validate", "Check this project, and record the outcome in .project-state.json"],
    ["validate ../crm --json", "Check another, for a script to read"],
  ],
  async run({ dir, json }) {
    const validation = await validate(projectRoot(dir));
    (json ? printJson : printValidation)(validation);
    return validation.status === "PASS" ? 0 : 1;
  },
});
