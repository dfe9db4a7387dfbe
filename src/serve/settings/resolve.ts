import { readLayer } from "./layer.ts";
import type { ServerOptions } from "./options.ts";
import { settingRows, variableOf, type Settings } from "./table.ts";

const configVariable = "MCPGEN_CONFIG";

/** The settings from every place but the flags, which only `run()` reads. */
export async function readSettings(
  options: readonly ServerOptions[],
  environment: Readonly<Record<string, string | undefined>>,
  usersVariables: ReadonlySet<string> = new Set(),
): Promise<Settings> {
  const defaults = settingRows.map(([key, { kind, default: text }]) => [
    key,
    text === undefined ? undefined : kind.read(text),
  ]);
  const file = environment[configVariable];
  const earlier = Object.assign(
    Object.fromEntries(defaults),
    ...options.map(readOptions),
    file && (await import("./file.ts")).readSettingsFile(file),
  ) as Settings;

  // A variable that holds a named key, or that the user's code reads, is no typo.
  const keys = typeof earlier.auth === "object" ? (earlier.auth.keys ?? []) : [];
  const isOthers = (name: string): boolean =>
    !settingRows.some(([key]) => variableOf(key) === name) &&
    (usersVariables.has(name) ||
      keys.some(({ env }) => env === name) ||
      (environment[variableOf("auth")] ?? "").includes(`"${name}"`));
  const values = Object.keys(environment)
    .filter((name) => name.startsWith("MCPGEN_") && name !== configVariable && !isOthers(name))
    .map((name) => [name, environment[name] || undefined] as const);
  return { ...earlier, ...readLayer({ place: "in the environment", spell: variableOf, values }) };
}

function readOptions(options: ServerOptions): Partial<Settings> {
  const values = Object.entries(options).filter(([key]) => key !== "middleware");
  return readLayer({ place: "in ServerOptions", spell: (key) => key, values });
}
