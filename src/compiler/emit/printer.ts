import type { Json } from "../../runtime/codecs/json.ts";

const reservedWords = `arguments await break case catch class const continue debugger default delete
  do else enum eval export extends false finally for function if implements import in instanceof
  interface let new null package private protected public return static super switch this throw
  true try typeof var void while with yield undefined NaN Infinity require exports module
  Object Promise Record Array Date Map Set URL Uint8Array Temporal`.split(/\s+/);

interface Import {
  readonly local: string;
  typeOnly: boolean;
}

/** Collects one file. Imports follow from what is used, under names that never collide. */
export class Printer {
  readonly #taken: Set<string>;
  readonly #counts = new Map<string, number>();
  readonly #modules = new Map<string, Map<string, Import>>();
  readonly #statements: string[] = [];

  /** @param ownNames - Names that the file's code spells out, and so nothing else may have. */
  constructor(ownNames: readonly string[] = []) {
    this.#taken = new Set([...reservedWords, ...ownNames]);
  }

  /** A new identifier, as close to `wanted` as is free. */
  name(wanted: string): string {
    const base = identifier(wanted);
    let name = base;
    let count = this.#counts.get(base) ?? 1;
    while (this.#taken.has(name)) name = `${base}${++count}`;
    this.#counts.set(base, count);
    this.#taken.add(name);
    return name;
  }

  /** The local name of a module's export, which may be `default`. */
  import(module: string, exported: string, wanted = exported): string {
    const entry = this.#entry(module, exported, wanted);
    entry.typeOnly = false;
    return entry.local;
  }

  importType(module: string, exported: string, wanted = exported): string {
    return this.#entry(module, exported, wanted).local;
  }

  /** Adds a top-level statement, after those added before it. */
  add(statement: string): void {
    this.#statements.push(statement);
  }

  print(header: string): string {
    const isRelative = (module: string): number => Number(module.startsWith("."));
    const imports = [...this.#modules]
      .sort(([a], [b]) => isRelative(a) - isRelative(b) || compareText(a, b))
      .map(([module, names]) => importStatement(module, names));
    return `${[[header, ...imports].join("\n"), ...this.#statements].join("\n\n")}\n`;
  }

  #entry(module: string, exported: string, wanted: string): Import {
    return this.#modules
      .getOrInsertComputed(module, () => new Map())
      .getOrInsertComputed(exported, () => ({ local: this.name(wanted), typeOnly: true }));
  }
}

function importStatement(module: string, names: ReadonlyMap<string, Import>): string {
  const typeOnly = names.values().every((entry) => entry.typeOnly);
  const list = [...names]
    .sort(([a], [b]) => compareText(a.toLowerCase(), b.toLowerCase()) || compareText(a, b))
    .map(([exported, entry]) => {
      const binding = exported === entry.local ? exported : `${name(exported)} as ${entry.local}`;
      return entry.typeOnly && !typeOnly ? `type ${binding}` : binding;
    });
  const onlyDefault = names.size === 1 && names.get("default")?.local;
  const clause = onlyDefault || `{ ${list.join(", ")} }`;
  return `import ${typeOnly ? "type " : ""}${clause} from ${literal(module)};`;
}

/** Orders text the same way in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function isIdentifier(text: string): boolean {
  return /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(text);
}

/** The nearest identifier to any text. `Printer.name` also keeps it clear of other names. */
export function identifier(text: string): string {
  const joined = text.replaceAll(/[^\p{ID_Continue}$]+(.?)/gu, (_, next: string) =>
    next.toUpperCase(),
  );
  return isIdentifier(joined) ? joined : `_${joined}`;
}

function name(text: string): string {
  return isIdentifier(text) ? text : literal(text);
}

/** A key of an object literal or an interface. Only in brackets is `__proto__` plain data. */
export function key(text: string): string {
  return text === "__proto__" ? `[${literal(text)}]` : name(text);
}

export function member(object: string, property: string): string {
  return isIdentifier(property) ? `${object}.${property}` : `${object}[${literal(property)}]`;
}

/** An object literal from keys and code. A key whose code is `undefined` is left out. */
export function objectOf(
  entries: Iterable<readonly [string, string | undefined]>,
  layout: "fit" | "tall" = "fit",
): string {
  const fields = [...entries].flatMap(([text, code]) =>
    code === undefined ? [] : [`${key(text)}: ${code}`],
  );
  return `{${layout === "tall" ? "\n" : " "}${fields.join(", ")} }`;
}

/** Any JSON value as code. Characters that are invisible or reorder text are escaped. */
export function literal(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "object" && value !== null) {
    return objectOf(Object.entries(value).map(([text, inner]) => [text, literal(inner)]));
  }
  return JSON.stringify(value).replaceAll(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Any text, made safe to stand on one line of a comment. */
export function commentText(text: string): string {
  return text.replaceAll(/[\p{Cc}\u2028\u2029]+/gu, " ").replaceAll("*/", "*\\/");
}
