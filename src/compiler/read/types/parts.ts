import { constituentsOf } from "../symbols.ts";
import { ts } from "../typescript.ts";
import type { Session } from "./session.ts";

/** A generic type may hold new variants of itself without end. */
const mostParts = 10_000;

/** A type and all that it holds: branches, type arguments, entries, results and the chosen properties. */
export function partsOf(
  { checker }: Session,
  root: ts.Type,
  enters: (property: ts.Symbol) => boolean = () => false,
): Set<ts.Type> {
  const parts = new Set(constituentsOf(root));
  for (const type of parts) {
    if (parts.size > mostParts) break;
    if (!isObjectType(type)) continue;
    const isReference = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
    const inner = [
      ...(type.isIntersection() ? type.types : []),
      ...(isReference && !type.isIntersection()
        ? checker.getTypeArguments(type as ts.TypeReference)
        : []),
      ...type.getCallSignatures().map((signature) => signature.getReturnType()),
      ...checker.getIndexInfosOfType(type).map((info) => info.type),
      ...type
        .getProperties()
        .filter(enters)
        .map((property) => checker.getTypeOfSymbol(property)),
    ];
    for (const part of inner.flatMap(constituentsOf)) parts.add(part);
  }
  return parts;
}

/** A branded primitive is an intersection too, but no object. */
export function isObjectType(type: ts.Type): boolean {
  if (type.isIntersection()) return type.types.every(isObjectType);
  return (type.flags & ts.TypeFlags.Object) !== 0;
}
