import { nearest } from "../../runtime/codecs/nearest.ts";
import { StartupError } from "../../runtime/errors.ts";
import { BadValue } from "./kinds.ts";
import { settingRows, type Setting, type SettingKey, type Settings } from "./table.ts";

/** One place that settings come from, and how it spells them. */
export interface Layer {
  /** Such as `in config.json`. */
  readonly place: string;
  readonly spell: (key: SettingKey) => string;
  /** By spelled name. */
  readonly values: readonly (readonly [string, unknown])[];
}

/** Reads a layer, or throws with all of its problems. */
export function readLayer({ place, spell, values }: Layer): Partial<Settings> {
  if (values.length === 0) return {};
  const rows = new Map(settingRows.map((row) => [spell(row[0]), row]));
  const settings: Partial<Record<SettingKey, unknown>> = {};
  const problems: string[] = [];
  for (const [name, value] of values) {
    const row = rows.get(name);
    if (!row) {
      const suggestion = nearest(name, [...rows.keys()]);
      problems.push(
        `Unknown setting ${name} ${place}.${suggestion ? ` Did you mean ${suggestion}?` : ""}`,
      );
    } else if (value !== undefined) {
      try {
        settings[row[0]] = readValue(row[1], value);
      } catch (error) {
        if (!(error instanceof BadValue)) throw error;
        problems.push(`Bad value for ${name} ${place}: ${error.message}.`);
      }
    }
  }
  if (problems.length > 0) throw new StartupError(problems.join("\n"));
  return settings as Partial<Settings>;
}

function readValue({ kind, secret }: Setting, value: unknown): unknown {
  const read = kind.read(value);
  if (read !== undefined) return read;
  throw new BadValue(`expected ${kind.expected}${secret ? "" : `, got ${JSON.stringify(value)}`}`);
}
