import type { Options } from "yargs";
import { type AnyCommand, commonFlags } from "../command.ts";

const plainSettings = new Set(["type", "describe", "requiresArg", "demandOption", "group"]);

function isPlain(options: Options | undefined, type: "string" | "boolean"): boolean {
  return options?.type === type && Object.keys(options).every((key) => plainSettings.has(key));
}

/**
 * Reads a command line that has only switches and text, each given once. Loading yargs takes
 * longer than a build with nothing to do, so it gets only the rest: help, mistakes, defaults.
 */
export function plainArguments(
  command: AnyCommand,
  argv: readonly string[],
): Record<string, unknown> | undefined {
  const flags = new Map<string, Options>(Object.entries({ ...command.flags, ...commonFlags }));
  const positionals = Object.entries(command.positionals ?? {});
  const args: Record<string, unknown> = {};
  const words = [...argv];

  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const isFlag = word.startsWith("--");
    const key = word.slice(2);
    const [name, options] = isFlag ? [key, flags.get(key)] : (positionals.shift() ?? [""]);
    if (Object.hasOwn(args, name)) return undefined;
    if (isFlag && isPlain(options, "boolean") && !/^(true|false)$/.test(words[0] ?? "")) {
      args[name] = true;
      continue;
    }
    const value = isFlag ? words.shift() : word;
    if (!value || /^[-"']|^help$/.test(value) || !isPlain(options, "string")) return undefined;
    args[name] = value;
  }

  const needsMore = [...positionals, ...flags].some(
    ([name, options]) =>
      !Object.hasOwn(args, name) && (options.demandOption || "default" in options),
  );
  return needsMore ? undefined : args;
}
