// Where in a result a value lands, and so which of its fields are sent with it.
import { branchesOf, childrenOf, resolve } from "../../../model/shape-queries.ts";
import type { ObjectShape, Property, Shape } from "../../../model/shape.ts";
import { hasFlags } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import type { Session } from "../session.ts";

/** A list, a `Map` or a union is the same outlet as what it holds. */
export interface Outlet {
  readonly shape: Shape;
  readonly path: string;
  /** No written property stands for it: it came through an index signature or an `unknown`. */
  readonly unnamed?: boolean;
  /** The keys that are read of the value first, to get what lands here. `null` is any key. */
  readonly via: readonly (string | null)[];
  /** The fields that are dropped on the way. */
  readonly without: readonly string[];
}

/** `node = node.next` would go on without end. */
const mostKeys = 4;

/** Whether any part of a shape sends fields that it does not name. */
export function hasOpenPlace(shape: Shape): boolean {
  return reachedFrom(shape, childrenOf).some(
    (part) => part.kind === "any" || (part.kind === "object" && part.rest),
  );
}

export function branchesAt({ shape }: Pick<Outlet, "shape">): Shape[] {
  return reachedFrom(shape, (part) => {
    if (part.kind === "object") return [];
    return part.kind === "map" ? [part.value] : childrenOf(part);
  });
}

/** Where a field of the value lands. The `unfit` branches of a union are not the value's. */
export function outletsOf(
  outlet: Outlet,
  key: string | null,
  unfit: readonly Shape[] = [],
): Outlet[] {
  const { via, without } = outlet;
  if (via.length > 0)
    return key === null || (via[0] ?? key) === key ? [{ ...outlet, via: via.slice(1) }] : [];
  if (key !== null && without.includes(key)) return [];
  if (hides(outlet, key, unfit)) return [];
  const inner = { path: outlet.path + (key === null ? "[]" : `.${key}`), via, without: [] };
  return branchesAt(outlet).flatMap((branch): Outlet[] => {
    if (branch.kind === "any") return [{ ...inner, shape: branch, unnamed: true }];
    if (branch.kind !== "object" || unfit.includes(branch)) return [];
    const named = branch.properties.find(({ name }) => name === key);
    if (named) return hasOpenPlace(named.shape) ? [{ ...inner, shape: named.shape }] : [];
    return branch.rest ? [{ ...inner, shape: branch.rest.value, unnamed: true }] : [];
  });
}

/** The branches of a union that an object is not sent as: it lacks their keys, or another names all of its own. */
export function unfitFor({ checker }: Session, type: ts.Type, outlet: Outlet): Shape[] {
  const objects = outermostObjectsOf(outlet.shape);
  if (objects.length < 2) return [];
  const has = ({ name, shape, presence, hidden }: Property): boolean => {
    const field = type.getProperty(name);
    if (!field) return hidden || presence !== "required" || !!type.getStringIndexType();
    const value = checker.getTypeOfSymbol(field);
    const isOne = value.isStringLiteral() || hasFlags(value, ts.TypeFlags.BooleanLiteral);
    const text = value.isStringLiteral() ? value.value : isOne && checker.typeToString(value);
    return !isOne || shape.kind !== "literal" || shape.values.map(String).includes(String(text));
  };
  const fitting = objects.filter(({ properties }) => properties.every(has));
  const naming = fitting.filter(({ properties }) =>
    type.getProperties().every((field) => properties.some(({ name }) => name === field.name)),
  );
  const best = [naming, fitting, objects].find(({ length }) => length > 0)!;
  return objects.filter((branch) => !best.includes(branch));
}

const listsOnly = new WeakMap<Shape, Shape>();

/** In `User | Row[]` or `User[] | Row`, what one branch hides does not hold for the other. */
export function forList(outlet: Outlet): Outlet {
  const isHiding = (part: Shape) =>
    part.kind === "object" && part.properties.some(({ hidden }) => hidden);
  const members = branchesOf(outlet.shape).filter(({ kind }) => /^(array|tuple)$/.test(kind));
  if (members.length === 0 || outlet.via.length > 0 || !branchesAt(outlet).some(isHiding))
    return outlet;
  const shape = listsOnly.getOrInsertComputed(outlet.shape, () => ({ kind: "union", members }));
  return { ...outlet, shape };
}

/** For an object of which one field lands here. */
export function through(outlet: Outlet, key: string | null): Outlet[] {
  return outlet.via.length < mostKeys ? [{ ...outlet, via: [key, ...outlet.via] }] : [];
}

/** For an object that lands here less some fields. */
export function less(outlet: Outlet, keys: readonly string[]): Outlet[] {
  if (outlet.via.length > 0) return keys.some((key) => key === outlet.via[0]) ? [] : [outlet];
  return [{ ...outlet, without: [...new Set([...outlet.without, ...keys])].sort() }];
}

/** Of a union's objects, the encoder takes one that hides a key before one that is open. */
function hides({ shape }: Outlet, key: string | null, unfit: readonly Shape[]): boolean {
  return outermostObjectsOf(shape).some(
    (branch) =>
      !unfit.includes(branch) && branch.properties.some((each) => each.hidden && each.name === key),
  );
}

/** The objects that vie for one value: those inside the fewest lists, unless an `unknown` is as near. */
function outermostObjectsOf(shape: Shape): ObjectShape[] {
  const seen = new Set<Shape>();
  let level = branchesOf(shape);
  while (level.length > 0 && !level.some(({ kind }) => kind === "object" || kind === "any"))
    level = level
      .filter((each) => !seen.has(each) && seen.add(each))
      .flatMap(childrenOf)
      .flatMap(branchesOf);
  return level.some(({ kind }) => kind === "any")
    ? []
    : level.filter((each) => each.kind === "object");
}

function reachedFrom(shape: Shape, inside: (part: Shape) => readonly Shape[]): Shape[] {
  const parts = new Set<Shape>([resolve(shape)]);
  for (const part of parts) for (const child of inside(part)) parts.add(resolve(child));
  return [...parts];
}
