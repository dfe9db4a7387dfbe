import { entriesOf, type Entry, type Kind, type OperationsByKind, type Source } from "./entry.ts";
import { nameMatcher } from "./patterns.ts";

const kinds: readonly Kind[] = ["tool", "resource", "prompt"];

type Tables = { readonly [K in Kind]: Map<string, Entry<OperationsByKind[K]>> };

/** The operations that a server has now. A call keeps its entry, so a change never disturbs it. */
export class Registry {
  /** Counts changes, for whoever caches what is here. */
  version = 0;
  /** Clients that were told of a kind may still ask for it after its last operation has gone. */
  readonly kindsSeen = new Set<Kind>();

  readonly #tables: Tables = { tool: new Map(), resource: new Map(), prompt: new Map() };
  readonly #sources = new Set<Source>();
  /** Each `enable` and `disable` pattern, oldest first, kept for what is added later. */
  readonly #switches = new Map<string, { matches: (name: string) => boolean; on: boolean }>();
  readonly #onChange: (kind: Kind) => void;
  #disabled = new Set<Entry>();

  constructor(onChange: (kind: Kind) => void) {
    this.#onChange = onChange;
  }

  /** The enabled operation of this name. */
  find<K extends Kind>(kind: K, name: string): Entry<OperationsByKind[K]> | undefined {
    const entry = this.#tables[kind].get(name);
    return entry && this.isEnabled(entry) ? entry : undefined;
  }

  /** Every operation of a kind, disabled ones too. */
  all<K extends Kind>(kind: K): Entry<OperationsByKind[K]>[] {
    return [...this.#tables[kind].values()];
  }

  everything(): Entry[] {
    return kinds.flatMap((kind): Entry[] => this.all(kind));
  }

  isEnabled(entry: Entry): boolean {
    return this.#disabled.size === 0 || !this.#disabled.has(entry);
  }

  add(source: Source): void {
    if (this.#sources.has(source)) return;
    const entries = kinds.flatMap((kind): Entry[] => entriesOf(source, kind));
    const clashes = entries.filter(({ kind, name }) => this.#tables[kind].has(name));
    if (clashes.length > 0) {
      const names = clashes.map(({ kind, name }) => `${kind} ${name}`).join(", ");
      throw new Error(`The server already has ${names}. Use @name or @prefix to tell them apart.`);
    }
    this.#sources.add(source);
    for (const entry of entries) this.#table(entry).set(entry.name, entry);
    this.#settle(entries);
  }

  remove(source: Source): void {
    if (!this.#sources.delete(source)) return;
    const entries = this.everything().filter((entry) => entry.source === source);
    for (const entry of entries) this.#table(entry).delete(entry.name);
    this.#settle(entries);
  }

  /** Turns the matching operations on or off, and gives their names. */
  toggle(pattern: string, on: boolean): string[] {
    const matches = nameMatcher([pattern]);
    const matching = this.everything().filter(({ name }) => matches(name));
    this.#switches.delete(pattern);
    this.#switches.set(pattern, { matches, on });
    this.#settle(matching.filter((entry) => this.isEnabled(entry) !== on));
    return matching.map(({ name }) => name);
  }

  #table(entry: Entry): Map<string, Entry> {
    return this.#tables[entry.kind];
  }

  #settle(changed: readonly Entry[]): void {
    this.version++;
    for (const { kind } of changed) this.kindsSeen.add(kind);
    const switches = [...this.#switches.values()];
    const isOff = ({ name }: Entry): boolean =>
      switches.findLast(({ matches }) => matches(name))?.on === false;
    this.#disabled = new Set(this.everything().filter(isOff));
    for (const kind of new Set(changed.map((entry) => entry.kind))) this.#onChange(kind);
  }
}
