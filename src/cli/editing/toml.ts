// Edits one `[section.name]` table of a TOML file in place.
import { getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { AST } from "toml-eslint-parser";
import type { Path } from "./jsonc.ts";
import { appendLines, lineEnding, splice, wholeLines } from "./text.ts";

/** Throws a `SyntaxError` that names the line. */
export function parseToml(text: string): Record<string, unknown> {
  return getStaticTOMLValue(parse(text));
}

/** Sets a string or a list of strings, in the table that the rest of the path names. */
export function setToml(text: string, path: Path, value: unknown): string {
  const items = itemsOf(text);
  const printed = Array.isArray(value) ? `[${value.map(quote).join(", ")}]` : quote(value);
  const existing = items.find((item) => isPath(item.path, path))?.node;
  if (existing?.type === "TOMLKeyValue") {
    const isSame = JSON.stringify(getStaticTOMLValue(existing.value)) === JSON.stringify(value);
    return isSame ? text : splice(text, ...existing.value.range, printed);
  }

  const tablePath = path.slice(0, -1);
  const line = `${printKey(path.slice(-1))} = ${printed}`;
  const table = items.find((item) => isPath(item.path, tablePath))?.node;
  if (table?.type === "TOMLTable") {
    const end = lineEnd(text, table.range[1]);
    return splice(text, end, end, lineEnding(text) + line);
  }
  const header = `[${printKey(tablePath)}]`;
  return checked(appendLines(text, [...(text.trim() ? [""] : []), header, line]), tablePath);
}

/** Removes a key or a table, with the tables inside it. */
export function removeToml(text: string, path: Path): string {
  const items = itemsOf(text);
  const node = items.find((item) => isPath(item.path.slice(0, path.length), path))?.node;
  if (!node) {
    const inline = items.find((item) => isPath(item.path, path.slice(0, item.path.length)));
    if (inline?.node.type === "TOMLKeyValue") throw inlineTableError(inline.path);
    return text;
  }
  const [start, end] = wholeLines(text, node.range[0], lineEnd(text, node.range[1]));
  const head = text.slice(0, start);
  const tail = text.slice(end);
  // A table takes the blank line above it along, unless that is all that parts its neighbours.
  const isSpare = node.type === "TOMLTable" && /^(\r?\n|$)/.test(tail);
  return removeToml((isSpare ? head.replace(/(?<=\n)\r?\n$/, "") : head) + tail, path);
}

interface Item {
  readonly path: readonly (string | number)[];
  readonly node: AST.TOMLTable | AST.TOMLKeyValue;
}

function itemsOf(text: string): Item[] {
  const pair = (node: AST.TOMLKeyValue, table: Item["path"] = []): Item => ({
    path: [...table, ...getStaticTOMLValue(node.key)],
    node,
  });
  return parse(text).body[0].body.flatMap((node) =>
    node.type === "TOMLKeyValue"
      ? [pair(node)]
      : [{ path: node.resolvedKey, node }, ...node.body.map((it) => pair(it, node.resolvedKey))],
  );
}

function parse(text: string): AST.TOMLProgram {
  try {
    // A space in place of a BOM keeps every offset.
    return parseTOML(text.replace(/^\uFEFF/, " "), { tomlVersion: "latest" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new SyntaxError(`${error.message.toLowerCase()} on line ${error.lineNumber}`);
  }
}

/** TOML forbids a header for a table that was written in braces or with dotted keys. */
function checked(text: string, table: Item["path"]): string {
  try {
    parse(text);
    return text;
  } catch {
    throw inlineTableError(table);
  }
}

function inlineTableError(path: Item["path"]): SyntaxError {
  return new SyntaxError(`${path.join(".")} is written inline, where a [table] is needed`);
}

function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

function isPath(a: Item["path"], b: Item["path"]): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}

function printKey(keys: readonly string[]): string {
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : quote(key))).join(".");
}

/** A JSON string is a TOML string, but for DEL, which TOML wants escaped. */
function quote(value: unknown): string {
  return JSON.stringify(value).replaceAll("\x7F", "\\u007f");
}
