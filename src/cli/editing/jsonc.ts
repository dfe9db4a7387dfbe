// Edits JSON with comments in place. jsonc-parser's own `modify` is not used, because it drops the
// comments next to a removed key and reformats the lines around an edit.
import { createScanner, getNodeValue, type Node } from "jsonc-parser";
import { parseJsoncTree } from "../../build/jsonc.ts";
import { positionOf } from "../../compiler/diagnostics/render.ts";
import { lineEnding, splice, wholeLines } from "./text.ts";

export type Path = readonly [string, ...string[]];

/** The object that the text holds. Throws a `SyntaxError` that names the line. */
export function parseJsonc(text: string): Record<string, unknown> {
  return structuredClone(getNodeValue(parseObject(text)) as Record<string, unknown>);
}

export function setJsonc(source: string, path: Path, value: unknown): string {
  const text = withObject(source);
  const root = parseObject(text);
  const eol = lineEnding(text);
  const step = (root.children?.[0] && ownLineIndent(text, root.children[0])) || "  ";
  const print = (json: unknown, indent: string | undefined): string =>
    indent === undefined
      ? JSON.stringify(json)
      : JSON.stringify(json, null, step).replaceAll("\n", eol + indent);

  let node = root;
  for (const [depth, key] of path.entries()) {
    if (node.type !== "object") {
      throw new SyntaxError(`"${path.slice(0, depth).join(".")}" is not an object`);
    }
    const child = valueAt(node, key);
    if (!child) {
      const nested = path.slice(depth + 1).reduceRight((inner, at) => ({ [at]: inner }), value);
      const property = (indent?: string): string =>
        `${JSON.stringify(key)}: ${print(nested, indent)}`;
      return append(text, node, property, step);
    }
    node = child;
  }
  if (JSON.stringify(getNodeValue(node)) === JSON.stringify(value)) return text;
  const indent = ownLineIndent(text, node.parent ?? node);
  return splice(text, node.offset, endOf(node), print(value, indent));
}

export function removeJsonc(text: string, path: Path): string {
  const property = path.reduce(valueAt, parseObject(text))?.parent;
  if (!property) return text;
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const comma = ownComma ?? (previous && commaAfter(text, previous));

  const bare = comma === undefined ? text : splice(text, comma, comma + 1, "");
  const shift = comma !== undefined && ownComma === undefined ? 1 : 0;
  const [start, end] = wholeLines(bare, property.offset - shift, endOf(property) - shift);
  return removeJsonc(splice(bare, start, end, ""), path);
}

/** Adds a last property, laid out like the one before it and after that one's comments. */
function append(
  text: string,
  object: Node,
  property: (indent?: string) => string,
  step: string,
): string {
  const eol = lineEnding(text);
  const close = endOf(object) - 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const last = object.children?.at(-1);
  if (!last) {
    const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", object.offset) + 1))?.[0] ?? "";
    const line = `${eol}${outer}${step}${property(outer + step)}${eol}${outer}`;
    return splice(text, contentEnd, close, line);
  }
  const indent = ownLineIndent(text, last);
  const hasComma = commaAfter(text, last) !== undefined;
  const added = (indent === undefined ? " " : eol + indent) + property(indent);
  if (indent === undefined && !hasComma) return splice(text, endOf(last), endOf(last), `,${added}`);
  if (indent === undefined) return splice(text, last.offset, last.offset, `${property()}, `);
  // The brace may share a line with the last property, or follow a `//` comment.
  const longer = splice(text, contentEnd, contentEnd, hasComma ? `${added},` : added);
  return hasComma ? longer : splice(longer, endOf(last), endOf(last), ",");
}

function parseObject(source: string): Node {
  const text = withObject(source);
  const { tree, error } = parseJsoncTree(text);
  if (error) {
    const { line } = positionOf(text, error.offset);
    throw new SyntaxError(`${error.problem} on line ${line}`);
  }
  if (tree?.type !== "object") throw new SyntaxError("it does not hold a JSON object");
  return tree;
}

/** A file that is empty, or all comments, stands for an empty object. */
function withObject(text: string): string {
  if (nextToken(text, text.startsWith("\uFEFF") ? 1 : 0) < text.length) return text;
  const eol = lineEnding(text);
  return `${text}${/[^\s]$/.test(text) ? eol : ""}{}${eol}`;
}

/** Of two equal keys, readers take the last. */
function valueAt(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast((it) => it.children?.[0]?.value === key)?.children?.[1];
}

function nextToken(text: string, from: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  scanner.scan();
  return scanner.getTokenOffset();
}

function commaAfter(text: string, node: Node): number | undefined {
  const offset = nextToken(text, endOf(node));
  return text[offset] === "," ? offset : undefined;
}

/** The node's indentation, where it starts a line. */
function ownLineIndent(text: string, { offset }: Node): string | undefined {
  const before = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return before.trim() === "" ? before : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
