import { buildServer } from "../../build/build.ts";
import { chooseServer, loadConfig, serverId } from "../../build/config.ts";
import { parseFlags } from "../../serve/settings/flags.ts";
import { defineCommand, jsonFlag, serverFlag, textFlag } from "../command.ts";
import { HostConfig } from "../install/config.ts";
import { entryName, localEntry, remoteEntry } from "../install/entry.ts";
import { type Host, type HostName, hosts } from "../install/hosts.ts";
import { describeTrial, tryEntry } from "../install/trial.ts";
import { note, print, printJson, shortPath, withProgress } from "../output.ts";
import { serverName } from "../project/files.ts";

export default defineCommand({
  positionals: {
    host: { choices: Object.keys(hosts) as HostName[], demandOption: true, describe: "The host" },
  },
  flags: {
    modes: { ...textFlag, conflicts: "url", describe: "The modes to turn on, such as read,write" },
    scopes: { ...textFlag, conflicts: "url", describe: "The scopes that the host gets; * is all" },
    url: { ...textFlag, describe: "Add the remote server at this address" },
    "key-env": { ...textFlag, implies: "url", describe: "The host's variable that holds its key" },
    name: { ...textFlag, describe: "The entry's name (default: the server's)" },
    server: serverFlag,
    print: { type: "boolean", conflicts: "remove", describe: "Show the entry, and change nothing" },
    remove: { type: "boolean", describe: "Take the entry out" },
    force: { type: "boolean", describe: "Replace or remove an entry that something else wrote" },
    json: jsonFlag,
  },
  examples: [
    ["install claude-desktop", "Add this server, with its read tools"],
    ["install cursor --modes read,write", "Turn on its write tools too"],
    ["install codex --url https://example.com/mcp", "Add a server that runs elsewhere"],
    ["install vscode --remove", "Take it out again"],
  ],
  async run({ url, modes, scopes, "key-env": keyVariable, force = false, ...flags }) {
    const host: Host = hosts[flags.host];
    const config = await loadConfig(process.cwd());
    const chosen = () => chooseServer(config.servers, flags.server);
    const name = entryName(flags.name ?? serverName(config.root, { config: chosen() }));
    const hostConfig = new HostConfig(host, config.root, name);
    const file = shortPath(hostConfig.file);
    const report = (result: object, text: string): void =>
      flags.json
        ? printJson({ host: flags.host, file: hostConfig.file, name, ...result })
        : print(text);

    if (flags.remove) {
      const changed = hostConfig.update(undefined, { force });
      const text = changed
        ? `Removed ${name} from ${file}.`
        : `${file} has no entry called ${name}.`;
      return report({ changed }, text);
    }

    const settings = Object.entries({ modes, scopes }).flatMap(([key, value]) =>
      value === undefined ? [] : [`--${key}`, value],
    );
    // Refuses now what the server would refuse at each start.
    parseFlags(settings);
    const entry =
      url === undefined
        ? localEntry(host, config, { id: serverId(chosen()) }, settings)
        : remoteEntry(host, url, keyVariable);
    if (flags.print) {
      if (!flags.json) note(`For ${file}:`);
      return report({ entry }, hostConfig.show(entry).trimEnd());
    }

    const server =
      url === undefined
        ? await withProgress("Building", () => buildServer(config, flags.server))
        : undefined;
    const changed = hostConfig.update(entry, { force });
    const trial = await withProgress("Trying the entry", () =>
      tryEntry(hostConfig.read() ?? entry, keyVariable),
    );
    const headline = changed ? `Wrote ${name} to ${file}.` : `${file} already has ${name}.`;
    report(
      { entry, changed, ...trial },
      [headline, ...describeTrial(trial, host, server)].join("\n"),
    );
    return trial.error === null ? 0 : 1;
  },
});
