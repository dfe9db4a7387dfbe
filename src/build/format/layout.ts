// Lays a plain part out as Prettier does, many times faster. It knows only the common cases, and
// gives up on the others. tests/build/format.test.ts holds it to Prettier's output.
import type { Options } from "prettier";
import { type Atom, closings, type Item, type List, type Part, type Value } from "./plain.ts";
import { util } from "./prettier.ts";

export class Layout {
  readonly #width: number;
  readonly #tabWidth: number;
  readonly #step: string;
  readonly #padding: string;
  readonly #options: Options;
  readonly #flats = new Map<Value, string | undefined>();

  constructor(options: Options) {
    const { printWidth = 80, tabWidth = 2, useTabs, bracketSpacing = true } = options;
    this.#width = printWidth;
    this.#tabWidth = tabWidth;
    this.#step = useTabs ? "\t" : " ".repeat(tabWidth);
    this.#padding = bracketSpacing ? " " : "";
    this.#options = options;
  }

  /** Its lines, from `indent` to `end`. Nothing where it takes Prettier's other rules. */
  print(part: Part, indent: string, end: string): string | undefined {
    const label = part.declaration ? `${part.declaration} ` : this.#label(part);
    return this.#lines(part, indent, end, label);
  }

  #lines(item: Item, indent: string, end: string, label = this.#label(item)): string | undefined {
    const { key, value } = item;
    const flat = this.#flat(value);
    const line = flat && `${indent}${label}${flat}${end}`;
    if (line && this.#fits(line)) return line;
    if ("items" in value) return this.#broken(value, indent, label, end);
    if (!label) return line;
    if (!key || value.kind !== "string") return undefined;
    // A long text goes below its key, unless that gains under three columns.
    const isKeyShort = util.getStringWidth(this.#text(key)) < this.#tabWidth + 3;
    return isKeyShort ? line : `${indent}${label.trimEnd()}\n${indent}${this.#step}${flat}${end}`;
  }

  /** An item on each line. */
  #broken(list: List, indent: string, label: string, end: string): string | undefined {
    const { kind, opening, items } = list;
    const last = items.at(-1)?.value;
    const first = `${indent}${label}${opening}`;
    if (!last || isNumberList(list) || !this.#fits(first)) return undefined;
    if (kind === "call" && items.length === 1 && !hasItems(last)) return undefined;
    if (hugs(list, last)) {
      const others = items.slice(0, -1).map(({ value }) => this.#flat(value));
      if (others.includes(undefined)) return undefined;
      const before = label + opening + others.map((other) => `${other}, `).join("");
      return this.#broken(last, indent, before, `)${end}`);
    }

    const { trailingComma = "all" } = this.#options;
    const hasComma = trailingComma === "all" || (trailingComma === "es5" && kind !== "call");
    const lines = items.map((item, index) =>
      this.#lines(item, indent + this.#step, hasComma || index < items.length - 1 ? "," : ""),
    );
    if (lines.includes(undefined)) return undefined;
    return `${first}\n${lines.join("\n")}\n${indent}${closings[kind]}${end}`;
  }

  /** On one line. Nothing where it holds a table, which never is. */
  #flat(value: Value): string | undefined {
    if (!("items" in value)) return this.#text(value);
    return this.#flats.getOrInsertComputed(value, () => {
      if (isTable(value)) return undefined;
      const items = [];
      for (const item of value.items) {
        const flat = this.#flat(item.value);
        if (flat === undefined) return undefined;
        items.push(this.#label(item) + flat);
      }
      const padding = value.kind === "object" && items.length > 0 ? this.#padding : "";
      return value.opening + padding + items.join(", ") + padding + closings[value.kind];
    });
  }

  #label({ key }: Item): string {
    return key ? `${this.#text(key)}: ` : "";
  }

  #text({ kind, text }: Atom): string {
    if (kind !== "string") return text;
    const content = text.slice(1, -1);
    const quote = util.getPreferredQuote(content, this.#options.singleQuote ?? false);
    return quote === '"' ? text : util.makeString(content, quote);
  }

  /** Tabs stand only in the indent. */
  #fits(line: string): boolean {
    const tabs = line.lastIndexOf("\t") + 1;
    return tabs * this.#tabWidth + util.getStringWidth(line.slice(tabs)) <= this.#width;
  }
}

function hasItems(value: Value, least = 1): value is List {
  return "items" in value && value.items.length >= least;
}

/** Prettier fills lines with these. */
function isNumberList({ kind, items }: List): boolean {
  return kind === "array" && items.every(({ value }) => value.kind === "number");
}

/** Several objects, or several arrays, each of several items. */
function isTable({ kind, items }: List): boolean {
  const rowKind = items[0]?.value.kind;
  return (
    kind === "array" &&
    items.length > 1 &&
    rowKind !== "call" &&
    items.every(({ value }) => value.kind === rowKind && hasItems(value, 2))
  );
}

/** A call whose last argument opens on the call's own line, as in `f(a, {`. */
function hugs({ kind, items }: List, last: Value): last is List {
  const isLiteral = last.kind === "object" || last.kind === "array";
  return kind === "call" && isLiteral && hasItems(last) && items.at(-2)?.value.kind !== last.kind;
}
