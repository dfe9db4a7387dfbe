import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { run, writeFiles } from "../support/project.ts";
import { commitAll, readJson } from "../toolkit/support.ts";
import { copyCheckout, newMachine, npmSetting } from "./support.ts";

const greeter = `export class Greeter {
  /**
   * Greet someone.
   * @tool read
   */
  greet(name: string): { greeting: string } {
    return { greeting: \`Hello, \${name}\` };
  }
}`;

/** npm installs a git dependency's development tools too. `prepare` needs only their types. */
function dropTestTools(checkout) {
  const { devDependencies, ...rest } = readJson(checkout, "package.json");
  const types = Object.entries(devDependencies).filter(([name]) => name.startsWith("@types/"));
  const packageFile = { ...rest, devDependencies: Object.fromEntries(types) };
  writeFiles(checkout, { "package.json": JSON.stringify(packageFile) });
}

test(
  "from a git URL, it builds a class that the Inspector lists and calls",
  { timeout: 300_000 },
  async () => {
    const { folder, env, succeed } = newMachine();
    const origin = copyCheckout(join(folder, "origin"));
    dropTestTools(origin);
    commitAll(origin);

    const root = join(folder, "project");
    writeFiles(root, {
      "package.json": JSON.stringify({ name: "greeter", type: "module" }),
      "src/greeter.ts": greeter,
    });
    await succeed(root, "npm", "install", `git+${pathToFileURL(origin).href}`);
    expect(await succeed(root, "npx", "mcpgen", "build")).toContain("node src/generated/main.ts");

    // With its usual cache, npx installs the Inspector once for all runs.
    const options = { cwd: root, env: { ...env, npm_config_cache: npmSetting("cache") } };
    const inspector = ["--yes", "@modelcontextprotocol/inspector@2.19.0", "--cli"];
    const inspect = async (...args) => {
      const line = [...inspector, "node", "src/generated/main.ts", ...args];
      const { status, stdout, stderr } = await run("npx", line, options);
      expect(status, `${stdout}${stderr}`).toBe(0);
      return JSON.parse(stdout);
    };
    expect(await inspect("--method", "tools/list")).toMatchObject({ tools: [{ name: "greet" }] });
    const call = ["--method", "tools/call", "--tool-name", "greet", "--tool-arg", "name=world"];
    expect(await inspect(...call)).toMatchObject({
      structuredContent: { greeting: "Hello, world" },
    });
  },
);
