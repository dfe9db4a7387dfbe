// What an entry holds, and whether one that is already there may be changed.
import { isDeepStrictEqual } from "node:util";
import { statOf } from "../../build/disk.ts";
import { envFileOf } from "../../build/env-file.ts";
import type { BuiltServer } from "../../build/result.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { CliError } from "../error.ts";
import { stdioCommand } from "../server/own-mcpgen.ts";
import type { Entry, Host } from "./hosts.ts";

/** `serve` rebuilds first, so the entry outlives every edit. Secrets stay in `.env`. */
export function localEntry(
  host: Host,
  config: ProjectConfig,
  server: Pick<BuiltServer, "id">,
  settings: readonly string[],
): Entry {
  const [command, ...serve] = stdioCommand(config, server);
  const envFile = envFileOf(config.root);
  // Node would not start with a folder of that name, such as a Python environment.
  const flags = statOf(envFile)?.isDirectory() ? [] : [`--env-file-if-exists=${envFile}`];
  const args = [...flags, ...serve, ...settings];
  const expanded = [command, ...args].find((word) => host.expands?.test(word));
  if (expanded) {
    throw new CliError(`${host.title} would read the $ in ${expanded} as a variable. Rename that.`);
  }
  return { ...host.local, command, args };
}

/** Hosts take only these characters in a name. */
export function entryName(serverName: string): string {
  const words = serverName.replace(/^@[^/]+\//, "").match(/[\w-]+/g);
  if (words) return words.join("-");
  throw new CliError(`Hosts would refuse the name ${serverName}. Give another with --name.`);
}

export function remoteEntry(host: Host, url: string, keyVariable?: string): Entry {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol)) {
    throw new CliError("--url must be an http or https address, such as https://example.com/mcp.");
  }
  const hasKey = parsed.searchParams.keys().some((key) => /key|token|secret|password/i.test(key));
  if (parsed.username || parsed.password || hasKey) {
    throw new CliError(
      "--url holds a secret, which would be copied. Name its variable with --key-env.",
    );
  }
  if (!host.remote) {
    throw new CliError(
      `${host.title} takes no remote server from its config file. Add ${url} under Settings, Connectors.`,
    );
  }
  if (keyVariable === undefined) return host.remote(url);
  if (!/^[A-Z_][A-Z0-9_]*$/.test(keyVariable)) {
    throw new CliError("--key-env takes the name of a variable, such as CRM_KEY, and not the key.");
  }
  if (!host.bearer) {
    throw new CliError(
      `${host.title} cannot take a key from a variable. Set it in the app instead.`,
    );
  }
  return { ...host.remote(url), ...host.bearer(keyVariable) };
}

export function urlOf(entry: Entry): string | undefined {
  const url = entry["url"] ?? entry["httpUrl"];
  return typeof url === "string" ? url : undefined;
}

/** Whether `install` could have written it for this project, or for one that has since moved. */
export function isOurs(host: Host, entry: Entry, root: string): boolean {
  const url = urlOf(entry);
  if (url) {
    const keyVariable = /([A-Z_][A-Z0-9_]*)\}?"\}+$/.exec(JSON.stringify(entry))?.[1] ?? "";
    const forms = [host.remote?.(url), { ...host.remote?.(url), ...host.bearer?.(keyVariable) }];
    return forms.some((form) => isDeepStrictEqual(form, { ...entry }));
  }
  const args: unknown[] = Array.isArray(entry["args"]) ? entry["args"] : [];
  const [flag, folder] = args.slice(args.indexOf("serve") + 1);
  return flag === "--cwd" && typeof folder === "string" && (folder === root || !statOf(folder));
}
