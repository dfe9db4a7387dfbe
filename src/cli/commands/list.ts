import type { ToolInfo } from "../../runtime/handle.ts";
import { serverFlags } from "../arguments/settings.ts";
import { defineCommand, jsonFlag } from "../command.ts";
import { count, paint, print, printJson } from "../output.ts";
import { openServer } from "../server/open.ts";

export default defineCommand({
  flags: { ...serverFlags(["modes", "scopes", "tools"]), json: jsonFlag },
  examples: [
    ["list", "See which tools are on, and what turns on the rest"],
    ["list --modes read,write", "See the same under other settings"],
    ["list --json", "Get the schemas too"],
  ],

  async run(args) {
    await using server = await openServer(args);
    const tools = server.list();
    if (args.json) printJson(tools);
    else print(describeTools(tools));
  },
});

function describeTools(tools: readonly ToolInfo[]): string {
  const width = tools.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  const lines = tools.flatMap(({ name, mode, scopes, description = "", reason }) => {
    const [summary] = description.split("\n");
    const below = (text: string): string => `${" ".repeat(width + 11)}${text}`;
    return [
      `${paint("bold", name.padEnd(width))}  ${mode.padEnd(7)}  ${summary}`.trimEnd(),
      ...(scopes.length > 0 ? [below(`scopes: ${scopes.join(", ")}`)] : []),
      ...(reason ? [below(paint("yellow", `off: ${reason}`))] : []),
    ];
  });
  const on = tools.filter(({ available }) => available).length;
  return [...lines, "", `${on} of ${count(tools.length, "tool")} on.`].join("\n").trimStart();
}
