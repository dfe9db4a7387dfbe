// Finds the plain parts of a draft: schemas and codecs, which are nine tenths of generated code.

/** A literal, a name, or a call such as `decode.array(…)` of such values. */
export type Value = Atom | List;

export interface Atom {
  readonly kind: "string" | "number" | "name";
  readonly text: string;
}

export interface List {
  readonly kind: "object" | "array" | "call";
  /** Up to and with its opening bracket. */
  readonly opening: string;
  readonly items: readonly Item[];
}

export interface Item {
  readonly key?: Atom;
  readonly value: Value;
}

/** A top-level constant, or a property of an object that starts with a line break. */
export interface Part extends Item {
  /** For a constant: all up to its `=`. */
  readonly declaration?: string;
  readonly start: number;
  readonly end: number;
}

const string = String.raw`"(?:[^"\\\n]|\\.)*"`;
const name = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;

const atomPatterns = [
  ["string", new RegExp(string, "y")],
  ["name", new RegExp(name, "uy")],
  ["number", /-?\d+(?:\.\d*[1-9])?/y],
] as const;
const openingPattern = new RegExp(String.raw`\{ +|\[|${name}\.${name}\(`, "uy");
const declarationPattern = new RegExp(`const ${name}(?:: ${name})? = `, "uy");
/** Prettier takes the quotes off such a key. */
const quotedName = new RegExp(`^"${name}"$`, "u");

/** Brackets and the places where a part may start, and the text in which neither counts. */
const landmarks = new RegExp(String.raw`${string}|//.*|/\*[^]*?\*/|\{\n|[{[(}\])]|, |\n`, "g");

export const closings = { object: "}", array: "]", call: ")" } as const;

export function findParts(draft: string): Part[] {
  const parts: Part[] = [];
  const open: string[] = [];
  landmarks.lastIndex = 0;
  for (let found; (found = landmarks.exec(draft));) {
    const [mark] = found;
    if (/^[{[(]/.test(mark)) open.push(mark);
    else if (/^[}\])]/.test(mark)) open.pop();

    const reader = new Reader(draft, landmarks.lastIndex);
    const startsConstant = mark === "\n" && open.length === 0;
    const startsProperty = mark === "{\n" || (mark === ", " && open.at(-1) === "{\n");
    const part = startsConstant ? reader.constant() : startsProperty && reader.property();
    if (!part) continue;
    parts.push(part);
    landmarks.lastIndex = part.end;
  }
  return parts;
}

/** Reads code as the emitter spaces it. Each method gives nothing where the code is not plain. */
class Reader {
  readonly #text: string;
  readonly #start: number;
  #at: number;

  constructor(text: string, start: number) {
    this.#text = text;
    this.#start = this.#at = start;
  }

  constant(): Part | undefined {
    const declaration = this.#match(declarationPattern)?.trimEnd();
    const value = declaration && this.#value();
    return value ? this.#part({ declaration, value }, ";\n") : undefined;
  }

  property(): Part | undefined {
    const item = this.#field();
    return item && (this.#part(item, ", ") ?? this.#part(item, " }"));
  }

  #part(item: Omit<Part, "start" | "end">, next: string): Part | undefined {
    const end = this.#at;
    return this.#text.startsWith(next, end) ? { ...item, start: this.#start, end } : undefined;
  }

  #field(): Item | undefined {
    const key = this.#atom();
    if (!key || key.kind === "number" || quotedName.test(key.text)) return undefined;
    const value = this.#skip(": ") && this.#value();
    return value ? { key, value } : undefined;
  }

  #element(): Item | undefined {
    const value = this.#value();
    return value && { value };
  }

  #value(): Value | undefined {
    const opening = this.#match(openingPattern)?.trimEnd();
    if (opening === undefined) return this.#atom();
    const kind = opening === "{" ? "object" : opening === "[" ? "array" : "call";
    const items: Item[] = [];
    if (this.#skip(closings[kind])) return { kind, opening, items };
    do {
      const item = kind === "object" ? this.#field() : this.#element();
      if (!item) return undefined;
      items.push(item);
    } while (this.#skip(", "));
    return this.#skip(kind === "object" ? " }" : closings[kind])
      ? { kind, opening, items }
      : undefined;
  }

  #atom(): Atom | undefined {
    for (const [kind, pattern] of atomPatterns) {
      const text = this.#match(pattern);
      if (text !== undefined) return { kind, text };
    }
    return undefined;
  }

  #match(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.#at);
    if (!pattern.test(this.#text)) return undefined;
    this.#at = pattern.lastIndex;
    return this.#text.slice(start, this.#at);
  }

  #skip(text: string): boolean {
    const isThere = this.#text.startsWith(text, this.#at);
    if (isThere) this.#at += text.length;
    return isThere;
  }
}
