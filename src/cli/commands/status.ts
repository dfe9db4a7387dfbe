import { serverFlags } from "../arguments/settings.ts";
import { defineCommand, jsonFlag } from "../command.ts";
import { paint, print, printJson } from "../output.ts";
import { openServer } from "../server/open.ts";

export default defineCommand({
  flags: { ...serverFlags(["modes", "scopes", "tools"]), json: jsonFlag },
  examples: [
    ["status", "Check that the server starts with this environment"],
    ["status --json", "Get what /status would answer"],
  ],

  async run(args) {
    await using server = await openServer(args);
    const status = server.status();
    if (args.json) return printJson(status);
    const tools = server.list();
    const on = tools.filter(({ available }) => available).length;
    print(`${paint("green", "✓")} ${status.name} ${status.version} starts.`);
    print(`modes: ${status.modes.join(", ") || "none"}`);
    print(`tools: ${on} on, ${tools.length - on} off`);
  },
});
