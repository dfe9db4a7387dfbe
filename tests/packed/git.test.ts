import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { writeFiles } from "../support/project.ts";
import { commitAll } from "../toolkit/support.ts";
import { copyCheckout, newMachine } from "./support.ts";

const greeter = `export class Greeter {
  /**
   * Greet someone.
   * @tool read
   */
  greet(name: string): { greeting: string } {
    return { greeting: \`Hello, \${name}\` };
  }
}`;

test(
  "from a git URL, it builds a class that the Inspector lists and calls",
  { timeout: 300_000 },
  async () => {
    const { folder, succeed } = newMachine();
    const origin = copyCheckout(join(folder, "origin"));
    commitAll(origin);

    const root = join(folder, "project");
    writeFiles(root, {
      "package.json": JSON.stringify({ name: "greeter", type: "module" }),
      "src/greeter.ts": greeter,
    });
    await succeed(root, "npm", "install", `git+${pathToFileURL(origin).href}`);
    expect(await succeed(root, "npx", "mcpgen", "build")).toContain("node src/generated/main.ts");

    const inspector = ["--yes", "@modelcontextprotocol/inspector@2.19.0", "--cli"];
    const inspect = async (...args) =>
      JSON.parse(
        await succeed(root, "npx", ...inspector, "node", "src/generated/main.ts", ...args),
      );
    expect(await inspect("--method", "tools/list")).toMatchObject({ tools: [{ name: "greet" }] });
    const call = ["--method", "tools/call", "--tool-name", "greet", "--tool-arg", "name=world"];
    expect(await inspect(...call)).toMatchObject({
      structuredContent: { greeting: "Hello, world" },
    });
  },
);
