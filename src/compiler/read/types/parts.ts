import { constituentsOf } from "../symbols.ts";
import { ts } from "../typescript.ts";
import type { Session } from "./session.ts";

/** A generic type may hold new variants of itself without end. */
const mostParts = 10_000;

/** A type and all that it holds: branches, type arguments, entries, results and the chosen properties. */
export function partsOf(
  session: Session,
  root: ts.Type,
  enters: (property: ts.Symbol) => boolean = () => false,
): Set<ts.Type> {
  const parts = new Set(constituentsOf(root));
  for (const type of parts) {
    if (parts.size > mostParts) break;
    for (const part of innerPartsOf(session, type, enters)) parts.add(part);
  }
  return parts;
}

/** Those of its parts that a type holds directly. */
export function innerPartsOf(
  { checker }: Session,
  type: ts.Type,
  enters: (property: ts.Symbol) => boolean = () => false,
): ts.Type[] {
  if (!isObjectType(type)) return [];
  const isReference = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
  return [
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
  ].flatMap(constituentsOf);
}

/** A branded primitive is an intersection too, but no object. */
export function isObjectType(type: ts.Type): boolean {
  if (type.isIntersection()) return type.types.every(isObjectType);
  return (type.flags & ts.TypeFlags.Object) !== 0;
}
