import { pathToFileURL } from "node:url";
import { serverFlags, settingsArgv } from "../arguments/settings.ts";
import { defineCommand } from "../command.ts";
import { prepareServer } from "../server/open.ts";

export default defineCommand({
  flags: serverFlags(),
  examples: [
    ["serve", "Serve the read tools on stdio"],
    ["serve --http 3000", "Serve http://127.0.0.1:3000/mcp"],
    ["serve --modes read,write --scopes notes", "Turn more tools on"],
  ],

  async run(args) {
    const { main } = await prepareServer(args);
    process.argv = [process.execPath, main, ...settingsArgv(args)];
    await import(pathToFileURL(main).href);
    // The server ends the process when it stops.
    await new Promise((resolve) => process.once("beforeExit", resolve));
  },
});
