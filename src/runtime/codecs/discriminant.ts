import type { Literal } from "./codec.ts";

interface Tagged {
  /** Its required properties that can hold only literals. */
  tags(): ReadonlyMap<string, readonly Literal[]>;
}

/** Finds the branches of a union that an object can belong to, in one look-up however many. */
export class Discriminant<Branch extends Tagged> {
  /** The property that tells most branches apart, where any does. */
  readonly key: string | undefined;
  readonly values: Literal[] = [];
  private readonly byValue = new Map<unknown, Branch[]>();
  private readonly untagged: readonly Branch[];

  constructor(branches: readonly Branch[]) {
    const tags = branches.map((branch) => branch.tags());
    const key = branches.length > 1 ? mostTelling(tags) : undefined;
    const valuesAt = (index: number) => (key === undefined ? undefined : tags[index]?.get(key));
    this.key = key;
    this.untagged = branches.filter((_, index) => !valuesAt(index));
    for (const [index, branch] of branches.entries()) {
      for (const value of valuesAt(index) ?? []) {
        if (!this.byValue.has(value)) this.values.push(value);
        for (const spelling of new Set([value, fold(value)])) {
          const found = this.byValue.getOrInsertComputed(spelling, () => []);
          if (found.at(-1) !== branch) found.push(branch);
        }
      }
    }
    for (const found of this.byValue.values()) found.push(...this.untagged);
  }

  /** A superset of the branches that fit, as sent or repaired. */
  select(object: Record<string, unknown>): readonly Branch[] {
    if (this.key === undefined) return this.untagged;
    const value = object[this.key];
    if (typeof value === "object") return this.untagged;
    return this.byValue.get(value) ?? this.byValue.get(fold(value)) ?? this.untagged;
  }
}

/** The same for all the spellings that repair, or a database's 0 and 1, may make one. */
function fold(value: unknown): string {
  const text = String(value).toLowerCase();
  return text === "true" ? "1" : text === "false" ? "0" : text;
}

function mostTelling(tags: readonly ReadonlyMap<string, readonly Literal[]>[]): string | undefined {
  const variants = new Map<string, Set<string>>();
  for (const [key, values] of tags.flatMap((each) => [...each])) {
    variants.getOrInsertComputed(key, () => new Set()).add(JSON.stringify(values));
  }
  return [...variants].sort(([, a], [, b]) => b.size - a.size)[0]?.[0];
}
