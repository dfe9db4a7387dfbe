import { StartupError } from "../../runtime/errors.ts";
import { readLayer } from "./layer.ts";
import { flagOf, settingRows, variableOf, type Settings } from "./table.ts";

export interface Flags {
  readonly help: boolean;
  readonly settings: Partial<Settings>;
}

export function parseFlags(argv: readonly string[]): Flags {
  if (argv.length === 0) return { help: false, settings: {} };
  const types = settingRows.map(([key, { kind }]) => [
    flagOf(key),
    { type: kind.placeholder === undefined ? "boolean" : "string" },
  ]);
  // Not strict: the errors below can say more than those of parseArgs.
  const { values, positionals } = process.getBuiltinModule("node:util").parseArgs({
    args: argv,
    options: { ...Object.fromEntries(types), help: { type: "boolean", short: "h" } },
    allowNegative: true,
    strict: false,
  });
  const { help, stdio, ...given } = values;
  if (help) return { help: true, settings: {} };
  for (const [key, { noFlag, kind }] of settingRows) {
    const value = given[flagOf(key)];
    if (value !== undefined && noFlag) {
      throw new StartupError(
        `--${flagOf(key)} would show in the process list. Set ${variableOf(key)}.`,
      );
    }
    if (kind.placeholder && (value === true || String(value).startsWith("--"))) {
      throw new StartupError(`--${flagOf(key)} needs a value: ${kind.expected}.`);
    }
  }
  const settings = readLayer({
    place: "on the command line",
    spell: (key) => `--${flagOf(key)}`,
    values: Object.entries(given).map(([name, value]) => [`--${name}`, value]),
  });
  if (positionals.length > 0) {
    throw new StartupError(`Unexpected argument "${positionals[0]}". See --help.`);
  }
  if (stdio && settings.http !== undefined)
    throw new StartupError("Give --stdio or --http, not both.");
  return { help: false, settings: stdio ? { ...settings, http: undefined } : settings };
}

export function usage(): string {
  const lines = settingRows.map(([key, setting]) => {
    const flag = `--${flagOf(key)} ${setting.kind.placeholder ?? ""}`;
    const fallback = setting.otherwise ?? setting.default;
    const help = fallback ? `${setting.help} Default: ${fallback}.` : setting.help;
    return `  ${(setting.noFlag ? variableOf(key) : flag).padEnd(26)} ${help}`;
  });
  return [
    "An MCP server. It speaks on stdio, or on HTTP with --http PORT.",
    "",
    ...lines,
    `  ${"--stdio".padEnd(26)} Serve stdio, even where http is set elsewhere.`,
    "",
    "Each flag is also a variable (--log-level is MCPGEN_LOG_LEVEL), and a key (logLevel) in the",
    "JSON file that MCPGEN_CONFIG names. Flags win over variables, and variables over the file.",
    "",
  ].join("\n");
}
