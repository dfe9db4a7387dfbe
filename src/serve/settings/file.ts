import { dirname, resolve } from "node:path";
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { isRecord } from "../../runtime/codecs/json.ts";
import { messageOf, StartupError } from "../../runtime/errors.ts";
import { readText } from "../text-file.ts";
import { path } from "./kinds.ts";
import { readLayer } from "./layer.ts";
import { settingRows, type Settings } from "./table.ts";

/** Reads the file that `MCPGEN_CONFIG` names. It may have comments and trailing commas. */
export function readSettingsFile(file: string): Partial<Settings> {
  const { $schema: _, ...given } = readObject(file);
  const paths = new Set<string>(
    settingRows.flatMap(([key, { kind }]) => (kind === path ? key : [])),
  );
  const values = Object.entries(given).map(([key, value]) => {
    const isPath = paths.has(key) && typeof value === "string" && value !== "";
    return [key, isPath ? resolve(dirname(file), value) : value] as const;
  });
  return readLayer({ place: `in ${file}`, spell: (key) => key, values });
}

function readObject(file: string): Record<string, unknown> {
  let text: string;
  try {
    text = readText(file);
  } catch (error) {
    throw new StartupError(`Cannot read the file that MCPGEN_CONFIG names: ${messageOf(error)}`);
  }
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const lines = text.slice(0, first.offset).split("\n");
    const place = `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    const found = JSON.stringify(text.slice(first.offset, first.offset + 1));
    throw new StartupError(
      `${place} is not valid JSON: ${printParseErrorCode(first.error)} at ${found}. Put keys and text in double quotes, and save the file as UTF-8.`,
    );
  }
  if (!isRecord(value)) throw new StartupError(`${file} must hold a JSON object of settings.`);
  return value;
}
