import type { Literal } from "../../../../runtime/codecs/codec.ts";
import { childrenOf } from "../../../model/shape-queries.ts";
import type { LiteralShape, Shape } from "../../../model/shape.ts";
import { constituentsOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { compare, compareRanks, type Rank, rankOf } from "../order.ts";
import { neverShape, type Place } from "../session.ts";
import { type Bound, guardsIn, type Written } from "../written/written.ts";
import type { ShapeReader } from "./shape-reader.ts";

/** Members stand in source order. The checker's own order depends on what it was asked before. */
export function readUnion(
  reader: ShapeReader,
  types: readonly ts.Type[],
  written: Written | undefined,
  place: Place,
): Shape {
  const present = new Set(types);
  const unclaimed = new Set(types);
  const generic: Bound[] = [];
  const shapes = (written?.members ?? []).flatMap((member) => {
    const own = constituentsOf(member.type).filter((type) => isPartOf(reader, type, present));
    if (own.length === 0) generic.push(member);
    for (const type of own) unclaimed.delete(type);
    return own.length > 0 ? [reader.readMembers(own, member.written, place)] : [];
  });
  // One such as `Unwrapped<T>` may have become any of the others.
  const open = generic.filter(({ type }) => type.flags & ts.TypeFlags.Instantiable);
  const untraced = reader.written.make({
    untraced: guardsIn(...open.map((member) => member.written)),
    inferred: open.length === 1 && open[0]!.type.isTypeParameter(),
  });
  const others = sorted([...unclaimed], (type) => {
    const twins = generic.filter((member) => isInstanceOf(type, member.type));
    const carried = written?.members
      ? twins.length === 1
        ? twins[0]!.written
        : undefined
      : written;
    return reader.readMembers(
      [type],
      (type.flags & ts.TypeFlags.Object ? carried : undefined) ?? untraced,
      place,
    );
  });
  const enumeration = enumOf(types);
  return combine([...shapes, ...others], written?.name ?? enumeration?.name.text);
}

/** `Email | "none"` is just `string` to the checker, but "none" must still get past `Email`'s tags. */
function isPartOf(reader: ShapeReader, type: ts.Type, present: ReadonlySet<ts.Type>): boolean {
  const { checker } = reader.session;
  if (present.has(type)) return true;
  if (type.flags & ts.TypeFlags.StringLike) return present.has(checker.getStringType());
  return (type.flags & ts.TypeFlags.NumberLike) !== 0 && present.has(checker.getNumberType());
}

function isInstanceOf(type: ts.Type, generic: ts.Type): boolean {
  const origin = (of: ts.Type): unknown => of.symbol ?? (of as ts.TypeReference).target;
  return origin(type) !== undefined && origin(type) === origin(generic);
}

/** The enum that all these types are members of. */
export function enumOf(types: readonly ts.Type[]): ts.EnumDeclaration | undefined {
  const [first, ...rest] = types.map((type) => type.symbol?.valueDeclaration?.parent);
  return first && ts.isEnumDeclaration(first) && rest.every((each) => each === first)
    ? first
    : undefined;
}

/** By place in the source where a type has one, else by what it looks like. */
function sorted(types: readonly ts.Type[], read: (type: ts.Type) => Shape): Shape[] {
  const rank = (type: ts.Type): Rank => {
    const declaration = type.symbol?.declarations?.[0];
    if (declaration) return rankOf(declaration);
    return type.isStringLiteral() ? [type.value, 0] : ["", type.isNumberLiteral() ? type.value : 0];
  };
  const byRank = (a: ts.Type, b: ts.Type): number => compareRanks(rank(a), rank(b));
  // Read in that order too, since the first type of a cycle to be read is the one that is named.
  return types
    .toSorted(byRank)
    .map((type) => ({ type, shape: read(type) }))
    .sort((a, b) => byRank(a.type, b.type) || compare(outline(a.shape, 3), outline(b.shape, 3)))
    .map(({ shape }) => shape);
}

function outline(shape: Shape, depth: number): string {
  const own =
    (shape.kind === "literal" && shape.values) ||
    (shape.kind === "string" && shape.pattern) ||
    (shape.kind === "object" && shape.properties.map((property) => property.name));
  const inner =
    depth > 0
      ? childrenOf(shape)
          .slice(0, 8)
          .map((child) => outline(child, depth - 1))
      : [];
  return [shape.kind, own || "", inner].join(" ");
}

/** Joins literals into one list, and puts `null` last. */
function combine(shapes: readonly Shape[], name: string | undefined): Shape {
  const literals = shapes.filter((shape) => shape.kind === "literal");
  const members = [...new Set(shapes)]
    .flatMap((shape) => {
      if (shape.kind !== "literal" || literals.length === 1)
        return shape === neverShape ? [] : [shape];
      return shape === literals[0] ? joinLiterals(literals) : [];
    })
    .sort((a, b) => Number(isNothing(a)) - Number(isNothing(b)));
  if (members.length <= 1) {
    const [only = neverShape] = members;
    return name && only.kind === "literal" ? { ...only, name } : only;
  }
  return { kind: "union", members, ...(name && { name }) };
}

function isNothing(shape: Shape): boolean {
  return shape.kind === "null" || shape.kind === "undefined";
}

function joinLiterals(literals: readonly LiteralShape[]): Shape[] {
  const all = new Set(literals.flatMap((shape) => shape.values));
  const isBoolean = all.has(true) && all.has(false);
  const values = [...all].filter((value) => !isBoolean || typeof value !== "boolean");
  const labels = new Map(
    literals.flatMap(
      ({ values: [value, more], labels: known, description }): [Literal, string][] =>
        description && more === undefined ? [[value!, description]] : [...(known ?? [])],
    ),
  );
  const joined: Shape = {
    kind: "literal",
    values,
    ...(labels.size > 0 && { labels }),
    ...(literals.some((shape) => shape.nominal) && { nominal: true }),
  };
  return [
    ...(values.length > 0 ? [joined] : []),
    ...(isBoolean ? [{ kind: "boolean" } as const] : []),
  ];
}
