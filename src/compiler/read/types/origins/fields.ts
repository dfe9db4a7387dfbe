// Two ways in which a field's value gets into another object's type, with no expression that reads it.
import { isHidden } from "../../comments/docs.ts";
import { constituentsOf, isNullish } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { isMapped } from "../mapped.ts";
import { declarationsOf, isAsDeclared, isValueDeclaration, lineageOf } from "../members.ts";
import { isObjectType, partsOf } from "../parts.ts";
import type { Session } from "../session.ts";

export type Depth = "shallow" | "deep";

/**
 * `Object.values(user)` or `pluck(users, key)` gives values with no names on them. These are the
 * fields of `objects` whose types `result` holds outside any declared field.
 */
export function looseFieldsOf(
  session: Session,
  objects: readonly ts.Type[],
  result: ts.Type,
  depth: Depth,
): ts.Declaration[] {
  const isOwn = (field: ts.Symbol): boolean => isOwnField(session, field);
  const reached = objects.flatMap((type) =>
    depth === "deep" ? [...partsOf(session, type, isOwn)] : constituentsOf(type),
  );
  const fields = fieldsOf(reached).filter(isOwn);
  if (fields.length === 0) return [];

  const isUndeclared = (field: ts.Symbol): boolean =>
    declarationsOf(session, field).length === 0 ||
    (isOwn(field) && !isMapped(field) && !isAsDeclared(session, field));
  const loose = partsOf(session, result, isUndeclared);
  const isLoose = (field: ts.Symbol): boolean =>
    partsOf(session, session.checker.getTypeOfSymbol(field))
      .values()
      .some((type) => !isNullish(type) && loose.has(type));
  return fields.filter(isLoose).flatMap((field) => lineageOf(session, field));
}

/**
 * The type of `[{ a: "" }, { a: user.pin }]` knows only the first `a`. These are the fields of
 * `objects` for which `result` has a namesake from an object literal.
 */
export function mergedFieldsOf(
  session: Session,
  objects: readonly ts.Type[],
  result: ts.Type,
): ts.Declaration[] {
  const isOwn = (field: ts.Symbol): boolean => isOwnField(session, field);
  const isLiteral = (field: ts.Symbol): boolean =>
    isOwn(field) && declarationsOf(session, field).some(ts.isObjectLiteralElementLike);
  const kept = fieldsOf([...partsOf(session, result, isLiteral)]);
  const names = new Set(kept.filter(isLiteral).map(({ name }) => name));
  if (names.size === 0) return [];

  const isNamesake = (field: ts.Symbol): boolean => names.has(field.name);
  const given = fieldsOf(objects.flatMap((type) => [...partsOf(session, type, isNamesake)]));
  const declared = (fields: ts.Symbol[]) => fields.flatMap((each) => lineageOf(session, each));
  const stillHidden = new Set(declared(kept).filter(isHidden));
  // Which of two alike the checker keeps may differ each time that it is asked, so both count.
  return Map.groupBy([...kept, ...given].filter(isNamesake), ({ name }) => name)
    .values()
    .map((namesakes) => new Set(declared(namesakes)))
    .filter(({ size }) => size > 1)
    .flatMap((namesakes) => namesakes.difference(stillHidden))
    .toArray();
}

function fieldsOf(types: readonly ts.Type[]): ts.Symbol[] {
  return types.filter(isObjectType).flatMap((type) => type.getProperties());
}

/** A library's fields are many, and matter only where they are `@hidden`. */
function isOwnField(session: Session, field: ts.Symbol): boolean {
  const declarations = declarationsOf(session, field);
  return declarations.some(
    (each) =>
      isValueDeclaration(each) &&
      (session.isOwn(each) || (!session.isStandard(each) && isHidden(each))),
  );
}
