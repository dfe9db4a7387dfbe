import { basename, dirname, join, resolve } from "node:path";
import { entriesOf, fs, statOf } from "../../build/disk.ts";
import { defineCommand, jsonFlag, textFlag } from "../command.ts";
import { packageNameFor, scaffold, templates } from "../create/scaffold.ts";
import { CliError } from "../error.ts";
import { note, print, printJson, shellWord, shortPath, withProgress } from "../output.ts";
import { prettyJson } from "../project/files.ts";
import { git, npm, outputOf } from "../project/programs.ts";
import { newState, stateName } from "../project/state.ts";
import { packSelf } from "../project/vendor.ts";
import { printValidation, validate, type Validation } from "../validate/validate.ts";

export default defineCommand({
  positionals: { dir: { type: "string", demandOption: true, describe: "A new or empty folder" } },
  flags: {
    name: { ...textFlag, describe: "Its name (default: the folder's)" },
    type: { choices: templates, default: templates[0], describe: "The template" },
    git: { type: "boolean", default: true, describe: "Run git init; --no-git skips it" },
    install: {
      type: "boolean",
      default: true,
      describe: "Install, build and validate; --no-install skips them",
    },
    json: jsonFlag,
  },
  examples: [
    ["create my-server", "Start from the calculator"],
    ['create crm --name "Sales CRM" --type connector', "Start a server for an HTTP API"],
  ],
  async run({ dir, type: template, json, ...flags }) {
    const folder = resolve(dir);
    const name = (flags.name ?? basename(folder)).replaceAll(/\s+/g, " ").trim();
    if (name === "") throw new CliError("--name must have some text.");
    refuseIfTaken(folder);

    const packageName = packageNameFor(name, basename(folder));
    const files = scaffold({ name, packageName, template, mcpgen: await packSelf() });
    for (const [path, content] of files) addFile(folder, path, content);
    if (flags.git) await startGit(folder);
    addFile(folder, stateName, prettyJson(newState(folder, { name, template })));
    if (!json) print(`Created ${name} in ${shortPath(folder)}, from the ${template} template.`);

    if (flags.install) await install(folder);
    const validation = flags.install ? await validate(fs.realpathSync(folder)) : null;
    if (json) {
      printJson({ directory: folder, name, packageName, template, validation });
    } else {
      if (validation) printValidation(validation);
      printNextSteps(folder, validation);
    }
    return validation?.status === "FAIL" ? 1 : 0;
  },
});

function refuseIfTaken(folder: string): void {
  if (statOf(folder)?.isDirectory() === false) {
    throw new CliError(`${shortPath(folder)} is a file. Name a new or empty folder.`);
  }
  if (entriesOf(folder).length > 0) {
    throw new CliError(
      `${shortPath(folder)} is not empty. Name a new or empty folder, or run \`mcpgen init\` in a project that exists.`,
    );
  }
}

function addFile(folder: string, path: string, content: string | Uint8Array): void {
  fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
  const mode = path === ".env" ? 0o600 : 0o666;
  fs.writeFileSync(join(folder, path), content, { flag: "wx", mode });
}

async function startGit(folder: string): Promise<void> {
  const { ok, output } = await git(folder, "init", "--quiet");
  if (!ok) note(`The project has no git repository: ${output}`);
}

async function install(folder: string): Promise<void> {
  const flags = ["--include=dev", "--prefer-offline", "--no-audit", "--no-fund"];
  const failure = `npm install failed. The project's files are in ${shortPath(folder)}: run \`npm install\` there, then \`npx mcpgen validate\`.`;
  await withProgress("Installing", () => outputOf(npm(folder, "install", ...flags), failure));
}

function printNextSteps(folder: string, validation: Validation | null): void {
  const steps = [
    `cd ${shellWord(shortPath(folder))}`,
    ...(validation ? [] : ["npm install"]),
    ...(validation?.status === "PASS" ? [] : ["npx mcpgen validate"]),
    "npx mcpgen list",
    "npx mcpgen install claude-code",
  ];
  print(["", "Next:", ...steps.map((step) => `  ${step}`)].join("\n"));
}
