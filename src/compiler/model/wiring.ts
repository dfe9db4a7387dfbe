// How instances come to be. As it is read, the graph of makers may have cycles.
import type { Property } from "./shape.ts";
import type { Span } from "./span.ts";
import type { Tag } from "./tags.ts";

/** A class or function that generated code can import. */
export interface Export {
  readonly file: string;
  /** The module's name for it, which may be `default`. */
  readonly exported: string;
  readonly name: string;
  /** A class that is assigned to a variable, whose name is therefore no type. */
  readonly assigned: boolean;
  readonly span: Span;
}

/** What each call brings with it. */
export type Ambient = "signal" | "caller" | "context";

/** A class's constructor, or a `@provide` function. */
export interface Maker {
  readonly kind: "class" | "provider";
  readonly source: Export;
  readonly needs: readonly Need[];
  /** The class of what it makes, where `services` may replace that. */
  readonly makes: Export | undefined;
  /** The name of a provider's type, where it has one. */
  readonly typeName?: string | undefined;
  /** Why generated code cannot call this constructor at all. */
  readonly barred?: string;
}

/** A parameter of a maker. */
export interface Need {
  readonly name: string;
  readonly type: string;
  readonly span: Span;
  readonly optional: boolean;
  readonly from:
    | { readonly kind: "env"; readonly tag: Tag; readonly value: Property }
    | { readonly kind: "maker"; readonly maker: Maker }
    | { readonly kind: Ambient | "nowhere" };
}

/** These makers and all that they need, each after its needs. */
export function inBuildOrder(roots: readonly Maker[]): Maker[] {
  const seen = new Set<Maker>();
  const order: Maker[] = [];
  const visit = (maker: Maker): void => {
    if (seen.has(maker)) return;
    seen.add(maker);
    makersNeededBy(maker).forEach(visit);
    order.push(maker);
  };
  roots.forEach(visit);
  return order;
}

export function makersNeededBy(maker: Maker): Maker[] {
  return suppliedNeeds(maker).flatMap(({ from }) => (from.kind === "maker" ? [from.maker] : []));
}

/** The parameters that generated code fills in. It never constructs a class that must be given. */
export function suppliedNeeds(maker: Maker): Need[] {
  return isGiven(maker) ? [] : maker.needs.filter(isSupplied);
}

/** A class that only `services` can supply. */
export function isGiven(maker: Maker): boolean {
  return maker.kind === "class" && blockOf(maker) !== undefined;
}

/** What a provider takes from each call, itself or through the providers that it needs. */
export function ambientsOf(provider: Maker): Set<Ambient> {
  const ambients = new Set<Ambient>();
  const providers = new Set([provider]);
  for (const { kind, needs } of providers) {
    for (const { from } of kind === "provider" ? needs : []) {
      if (from.kind === "maker") providers.add(from.maker);
      else if (from.kind !== "env" && from.kind !== "nowhere") ambients.add(from.kind);
    }
  }
  return ambients;
}

export function isPerCall(maker: Maker): boolean {
  return ambientsOf(maker).size > 0;
}

const blocks = new WeakMap<Maker, string | undefined>();

/** Why a maker cannot be wired, or nothing if it can. */
export function blockOf(maker: Maker): string | undefined {
  if (blocks.has(maker)) return blocks.get(maker);
  // Set first, to end a cycle, which has an error of its own.
  blocks.set(maker, undefined);
  const need = unmetNeedOf(maker);
  const inner = need?.from.kind === "maker" ? `, because ${blockOf(need.from.maker)}` : "";
  const unmet = need && `nothing supplies ${maker.source.name}'s \`${need.name}: ${need.type}\``;
  blocks.set(maker, maker.barred ?? (unmet && unmet + inner));
  return blocks.get(maker);
}

export function unmetNeedOf({ needs }: Maker): Need | undefined {
  return needs.find((need) => !need.optional && !isSupplied(need));
}

/** Otherwise the parameter is left to its default, if it has one. */
export function isSupplied({ from }: Need): boolean {
  if (from.kind !== "maker") return from.kind !== "nowhere";
  return !isGiven(from.maker);
}
