// Settles the guards that bear on a value, where the written type does not say on which part of it.
import { constituentsOf, hasFlags, isNullish } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import type { Place } from "../session.ts";
import type { ShapeReader } from "../shapes/shape-reader.ts";
import { guardOn } from "../tags/guards.ts";
import { guardsIn, type Written } from "./written.ts";

/** Each such guard is applied, or shown not to matter, or else stops the build. */
export function settle(
  reader: ShapeReader,
  types: readonly ts.Type[],
  written: Written | undefined,
  place: Place,
): Written | undefined {
  if (!written?.untraced) return written;
  const { session } = reader;
  const isInput = place.direction === "decode";
  const kept = keptBy(reader, types);
  const present = types.flatMap(constituentsOf).filter((type) => !isNullish(type));
  const aliases = [...(written.aliases ?? [])];
  for (const declaration of written.untraced) {
    const guard = guardOn(declaration, place.direction);
    // A hidden property that gave an input its type guards nothing that a caller sends.
    const isAlias = ts.isTypeAliasDeclaration(declaration);
    if (!guard || kept.has(declaration) || aliases.includes(declaration) || (isInput && !isAlias))
      continue;
    const guarded = constituentsOf(session.checker.getTypeAtLocation(declaration));
    const isWhole = present.length > 0 && present.every((type) => guarded.includes(type));
    if (isWhole && written.inferred && guard.name !== "hidden") aliases.push(declaration);
    else if (!isAlias || present.some((type) => mayHold(reader, type, guarded))) {
      const source = ts.getNameOfDeclaration(declaration)?.getText() ?? "an index signature";
      const values = { path: place.path, source, tag: guard.name };
      session.fail(
        guard.name === "hidden" && !isInput ? "hidden-in-result" : "lost-tag",
        place,
        values,
      );
    }
  }
  return reader.written.make({ ...written, aliases, untraced: undefined, inferred: undefined });
}

/** The guards of the types that the checker still knows by name. */
function keptBy(reader: ShapeReader, types: readonly ts.Type[]): Set<ts.Declaration> {
  const parts = new Set(types);
  for (const type of parts) {
    const isReference =
      (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference &&
      type.flags & ts.TypeFlags.Object;
    const given = isReference
      ? reader.session.checker.getTypeArguments(type as ts.TypeReference)
      : [];
    for (const part of [...constituentsOf(type), ...given, ...(type.aliasTypeArguments ?? [])])
      parts.add(part);
  }
  return new Set([...parts].flatMap((type) => guardsIn(reader.written.ofType(type))));
}

/** A number cannot be, or hold, what an alias of `string` stands for. */
function mayHold({ session }: ShapeReader, type: ts.Type, guarded: readonly ts.Type[]): boolean {
  const isPrimitive =
    type.flags & (ts.TypeFlags.StringLike | ts.TypeFlags.NumberLike | ts.TypeFlags.BooleanLike);
  return (
    !isPrimitive ||
    hasFlags(type, ts.TypeFlags.TemplateLiteral) ||
    guarded.some(
      (each) => each.flags & ts.TypeFlags.Object || session.checker.isTypeAssignableTo(each, type),
    )
  );
}
