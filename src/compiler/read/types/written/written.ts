import type { ts } from "../../typescript.ts";
import type { Session } from "../session.ts";
import { guardOn } from "../tags/guards.ts";

/** What the source says of a type and the checker forgets. Equal ones are the same object. Where there is nothing to recover, there is none. */
export interface Written {
  /**
   * The commented aliases that stand for this very type, innermost first. A guarded value whose
   * type is borrowed, as by `User["email"]`, counts as one.
   */
  readonly aliases?: readonly ts.Declaration[] | undefined;
  /** Of a union. */
  readonly name?: string | undefined;
  readonly members?: readonly Bound[] | undefined;
  /** The project's own source says `any`, `unknown` or `object`. */
  readonly spelled?: boolean | undefined;
  /** An array's item; a tuple's positions; the key and value of a Map or a Record. */
  readonly parts?: readonly (Written | undefined)[] | undefined;
  /** What the type parameters in its properties stand for. */
  readonly bindings?: Bindings | undefined;
  /** What a mapped type makes of each property. */
  readonly each?: Written | undefined;
  /** A function's parameters, as a tuple, and its result. */
  readonly takes?: Written | undefined;
  readonly gives?: Written | undefined;
  /** Under `keyof`, the names of the `@hidden` properties. */
  readonly hiddenKeys?: readonly string[] | undefined;
  /** Guarded declarations that may bear on this type, or on a part of it. */
  readonly untraced?: readonly ts.Declaration[] | undefined;
  /** Those are where its value came from, and not the branches of a condition. */
  readonly inferred?: boolean | undefined;
}

export interface Bound {
  /** It may still mention type parameters. */
  readonly type: ts.Type;
  readonly written: Written | undefined;
}

export type Bindings = ReadonlyMap<ts.Symbol, Bound>;

/** The guarded declarations anywhere in a written type, short of its properties' own. */
export function guardsIn(...roots: (Written | undefined)[]): ts.Declaration[] {
  const all = new Set(roots);
  for (const { parts = [], members = [], bindings, each, takes, gives } of all
    .values()
    .filter((one) => one !== undefined)) {
    const bound = [...members, ...(bindings?.values() ?? [])].map(({ written }) => written);
    for (const inner of [...parts, ...bound, each, takes, gives]) all.add(inner);
  }
  const declarations = [...all].flatMap((one) => [
    ...(one?.aliases ?? []),
    ...(one?.untraced ?? []),
  ]);
  return [...new Set(declarations)].filter((declaration) => guardOn(declaration));
}

/** Keeps one object for each distinct `Written`. */
export class WrittenTable {
  readonly session: Session;
  readonly #interned = new Map<string, Written>();

  constructor(session: Session) {
    this.session = session;
  }

  merge(all: readonly (Written | undefined)[]): Written | undefined {
    const known = all.filter((written) => written !== undefined);
    if (known.length <= 1) return known[0];
    const first = <Key extends keyof Written>(key: Key): Written[Key] =>
      known.find((written) => written[key])?.[key];
    return this.make({
      ...known.find((written) => written.members),
      aliases: [...new Set(known.flatMap((written) => written.aliases ?? []))],
      untraced: known.flatMap((written) => written.untraced ?? []),
      inferred: known.every((written) => !written.untraced || written.inferred),
      spelled: first("spelled"),
      parts: first("parts"),
      each: first("each"),
      takes: first("takes"),
      gives: first("gives"),
      hiddenKeys: first("hiddenKeys"),
      bindings: new Map(known.flatMap((written) => [...(written.bindings ?? [])])),
    });
  }

  make(from: Written): Written | undefined {
    const id = (thing: object | undefined): number => this.session.id(thing);
    const aliases = from.aliases?.length ? from.aliases : undefined;
    const parts = from.parts?.some(Boolean) ? from.parts : undefined;
    const bindings = from.bindings?.size ? new Map(from.bindings) : undefined;
    const untraced = from.untraced?.length ? [...new Set(from.untraced)] : undefined;
    const hiddenKeys = from.hiddenKeys?.length ? from.hiddenKeys : undefined;
    const { members, spelled, each, takes, gives } = from;
    const fields = [
      aliases,
      parts,
      bindings,
      untraced,
      hiddenKeys,
      members,
      spelled,
      each,
      takes,
      gives,
    ];
    if (!fields.some(Boolean)) return undefined;
    const key = [
      aliases?.map(id),
      parts?.map(id),
      bindings && [...bindings].map(([symbol, bound]) => `${id(symbol)}=${this.keyOf(bound)}`),
      members?.map((bound) => this.keyOf(bound)),
      from.name,
      spelled || "",
      [each, takes, gives].map(id),
      untraced && [...untraced.map(id), from.inferred],
      hiddenKeys && JSON.stringify(hiddenKeys),
    ].join(";");
    return this.#interned.getOrInsert(key, {
      ...from,
      aliases,
      parts,
      bindings,
      untraced,
      hiddenKeys,
    });
  }

  keyOf({ type, written }: Bound): string {
    return `${this.session.id(type)}:${this.session.id(written)}`;
  }
}
