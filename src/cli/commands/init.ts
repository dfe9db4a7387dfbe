import { join } from "node:path";
import { statOf, writeAtomically } from "../../build/disk.ts";
import { defineCommand, jsonFlag } from "../command.ts";
import { ignoredPaths } from "../create/scaffold.ts";
import { setJsonc } from "../editing/jsonc.ts";
import { CliError } from "../error.ts";
import { addIgnores, addScripts, type Edited } from "../init/additions.ts";
import { print, printJson, shortPath } from "../output.ts";
import { dependsOnMcpgen, parsing, projectRoot } from "../project/files.ts";
import { readForEdit, readPackage } from "../project/files.ts";
import { installedPackage } from "../project/packages.ts";
import { packSelf } from "../project/vendor.ts";

export default defineCommand({
  flags: { json: jsonFlag },
  examples: [["init", "Add the scripts, and whatever else this project lacks"]],
  async run({ json }) {
    const root = projectRoot();
    const packageFile = join(root, "package.json");
    const ignoreFile = join(root, ".gitignore");
    if (!statOf(packageFile)) {
      throw new CliError(
        "There is no package.json here. Run `npm init -y` first, or `mcpgen create DIR` for a new project.",
      );
    }

    const scripts = parsing(packageFile, () => addScripts(readForEdit(packageFile)));
    const ignores = addIgnores(readForEdit(ignoreFile), ignoredPaths);
    const edits = new Map([
      [packageFile, await addDependency(root, scripts)],
      [ignoreFile, ignores],
    ]);
    for (const [file, { text, added }] of edits) if (added.length > 0) writeAtomically(file, text);

    const changes = [...edits].flatMap(([file, { added }]) =>
      added.map((what) => ({ file: shortPath(file), added: what })),
    );
    if (json) return printJson({ changes });
    if (changes.length === 0) return print("mcpgen is already set up here. Nothing was changed.");
    for (const { file, added } of changes) print(`${file}: added ${added}`);
    const install = installedPackage(root, "mcpgen") ? "" : "install the dependencies, ";
    print(
      `\nNext: ${install}put \`@tool read\` in a method's comment, and run \`npx mcpgen list\`.`,
    );
  },
});

async function addDependency(root: string, edited: Edited): Promise<Edited> {
  if (dependsOnMcpgen(readPackage(root))) return edited;
  const { path, bytes } = await packSelf();
  const text = parsing(join(root, "package.json"), () =>
    setJsonc(edited.text, ["dependencies", "mcpgen"], `file:${path}`),
  );
  if (!statOf(join(root, path))) writeAtomically(join(root, path), bytes);
  return { text, added: [...edited.added, `the dependency mcpgen, packed into ${path}`] };
}
