import type { Options } from "prettier";
import { runPrettier } from "./prettier.ts";

/** It must come from `JSON.stringify` with a tab for its indent. */
export async function formatJson(json: string, options: Options): Promise<string> {
  return layOutJson(json, options) ?? runPrettier(json, "json", options);
}

const scalar = String.raw`(?:"(?:[^"\\]|\\.)*"|[\w.+-]+)`;
const scalarList = new RegExp(String.raw`\[\n((?:\t*${scalar},?\n)+)(\t*)\](,?)`, "g");

/**
 * Lays JSON out as Prettier does, a hundred times faster: one entry a line, but a short list of
 * scalars on one. Gives nothing for the rare text or options that need Prettier's other rules.
 */
function layOutJson(json: string, options: Options): string | undefined {
  const { printWidth = 80, tabWidth = 2, useTabs, objectWrap, endOfLine = "lf" } = options;
  const isUsual = objectWrap !== "collapse" && ["lf", "auto"].includes(endOfLine);
  if (!isUsual || !Number.isInteger(tabWidth) || tabWidth < 1 || !(printWidth > 0))
    return undefined;
  if (/\t(\[|\{\})|\de[+-]\d|[\u2028\u2029]/.test(json)) return undefined;

  let isSure = true;
  const text = json.replaceAll(
    scalarList,
    (whole, lines: string, indent: string, comma: string, offset: number) => {
      const list = `[${lines.trim().replaceAll(/\n\t*/g, " ")}]${comma}`;
      const line = json.slice(json.lastIndexOf("\n", offset), offset).trimStart() + list;
      const room = printWidth - indent.length * tabWidth;
      const fits = line.length <= room;
      // Other scripts take from none to two columns a character, and numbers fill their lines.
      const others = line.match(/[^ -~]/g)?.length ?? 0;
      if (Math.abs(line.length - room) <= others && others > 0) isSure = false;
      if (!fits && !lines.includes('"')) isSure = false;
      return fits ? list : whole;
    },
  );
  return isSure ? `${useTabs ? text : text.replaceAll("\t", " ".repeat(tabWidth))}\n` : undefined;
}
