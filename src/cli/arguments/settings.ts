// The server's settings as flags of a command. Their meaning and checks stay with the server.
import type { Options } from "yargs";
import { flagOf, type SettingKey, settingRows, variableOf } from "../../serve/settings/table.ts";
import { serverFlag } from "../command.ts";

const rows = settingRows.filter(([, { noFlag }]) => !noFlag);

const stdio: Options = {
  type: "boolean",
  describe: "Serve stdio, even where http is set elsewhere.",
  group: "Settings:",
};

/** `--server`, and the flags of these settings, or all that a server takes. */
export function serverFlags(keys?: readonly SettingKey[]): { server: typeof serverFlag } {
  const flags = rows
    .filter(([key]) => keys?.includes(key) ?? true)
    .map(([key, { kind, help, ...setting }]): [string, Options] => {
      const fallback = setting.otherwise ?? setting.default;
      const takesValue = kind.placeholder !== undefined;
      const describe = fallback && takesValue ? `${help} Default: ${fallback}.` : help;
      const type = takesValue ? "string" : "boolean";
      return [flagOf(key), { type, requiresArg: takesValue, describe, group: "Settings:" }];
    });
  return { server: serverFlag, ...Object.fromEntries(flags), ...(!keys && { stdio }) };
}

function given(args: object): [SettingKey, string | boolean][] {
  return rows.flatMap(([key]) => {
    const value = Reflect.get(args, flagOf(key)) as string | boolean | undefined;
    return value === undefined ? [] : [[key, value]];
  });
}

/** The settings among a command's arguments, as the command line of a server. */
export function settingsArgv(args: object): string[] {
  const argv = given(args).map(([key, value]) =>
    value === true ? `--${flagOf(key)}` : `--${flagOf(key)}=${value}`,
  );
  return "stdio" in args && args.stdio ? [...argv, "--stdio"] : argv;
}

/** The same as variables, which is how `createServer` gets them. */
export function settingsEnvironment(args: object): Record<string, string> {
  // An empty variable counts as unset, so an empty list is written as a lone comma.
  const pairs = given(args).map(([key, value]) => [variableOf(key), String(value) || ","] as const);
  return Object.fromEntries(pairs);
}
