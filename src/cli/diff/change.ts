/** `breaking` fails a caller that worked; `exposure` lets more be done or seen than before. */
export type Severity = "breaking" | "exposure" | "safe";

export interface Difference {
  readonly severity: Severity;
  readonly message: string;
}

export interface Change extends Difference {
  /** Such as `tool search_notes`. */
  readonly subject: string;
}

export const breaking = (message: string): Difference => ({ severity: "breaking", message });
export const exposure = (message: string): Difference => ({ severity: "exposure", message });
export const safe = (message: string): Difference => ({ severity: "safe", message });

/** Pairs the items of two lists by name. A side that lacks the name is `undefined`. */
export function pairByName<Item extends { readonly name: string }>(
  before: readonly Item[],
  after: readonly Item[],
): [name: string, before: Item | undefined, after: Item | undefined][] {
  const index = (items: readonly Item[]): Map<string, Item> =>
    new Map(items.map((item) => [item.name, item]));
  const [old, current] = [index(before), index(after)];
  const names = new Set([...old.keys(), ...current.keys()]);
  return [...names].map((name) => [name, old.get(name), current.get(name)]);
}

/** The items of `items` that `others` lacks. */
export function without<Item>(items: Iterable<Item> = [], others: Iterable<Item> = []): Item[] {
  return [...new Set(items).difference(new Set(others))];
}

/** Words for a value that was set, cleared or replaced. */
export function describeEdit(what: string, before: unknown, after: unknown): string {
  if (before === undefined) return `${what} is now ${JSON.stringify(after)}`;
  if (after === undefined) return `${what} was dropped (it was ${JSON.stringify(before)})`;
  return `${what} changed from ${JSON.stringify(before)} to ${JSON.stringify(after)}`;
}
