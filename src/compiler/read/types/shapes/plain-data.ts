// Tells the data in an object type from its behaviour, which cannot cross the wire.
import type { Shape } from "../../../model/shape.ts";
import { ts } from "../../typescript.ts";
import {
  declarationsOf,
  decoratorsOf,
  isPhantom,
  isPrivate,
  isSymbolKey,
  ownerOf,
} from "../members.ts";
import type { Place, Session } from "../session.ts";

/** Refuses a type whose values would not survive the trip. */
export function refuseObject(
  session: Session,
  type: ts.Type,
  members: readonly ts.Symbol[],
  place: Place,
): Shape | undefined {
  const { path } = place;
  const unsupported = (what: string): Shape =>
    session.fail("unsupported-type", place, { path, what });
  if (type.getCallSignatures().length + type.getConstructSignatures().length > 0)
    return unsupported("a function");
  const declarations = members.flatMap((member) => declarationsOf(session, member));
  const isStandardCode = (each: ts.Declaration): boolean =>
    session.isStandard(each) && ts.isFunctionLike(each);
  const isOpaque =
    declarations.some(isStandardCode) ||
    members.some(
      (each) =>
        (isSymbolKey(each) && /iterator/i.test(each.name)) ||
        (each.name === "then" && each.flags & ts.SymbolFlags.Method),
    );
  const shown = (): string => session.checker.typeToString(type);
  if (isOpaque) return unsupported(`of the type \`${shown()}\``);
  if (
    declarations.some(
      (each) => session.isStandard(each) && ts.getNameOfDeclaration(each)?.getText() === "stack",
    )
  ) {
    return unsupported("an Error, with its stack");
  }
  const inClass = declarations.filter((each) => ts.isClassLike(ownerOf(each)));
  if (place.direction === "encode") {
    const isEmpty = inClass.length > 0 && !members.some((member) => isData(session, member));
    return isEmpty
      ? unsupported(`a \`${shown()}\`, with no public data and no \`toJSON\``)
      : undefined;
  }
  const what =
    (members.some((member) => isMethod(session, member)) && "methods") ||
    (inClass.some(ts.isAccessor) && "accessors") ||
    (inClass.some((each) => decoratorsOf(each).length + decoratorsOf(ownerOf(each)).length > 0) &&
      "decorators") ||
    (inClass.some(isPrivate) && "private state") ||
    (inClass.some((each) => hasBusyConstructor(ownerOf(each))) && "code in its constructor");
  return what ? session.fail("class-input", place, { path, name: shown(), what }) : undefined;
}

/** One that does more than copy its parameters may check or change them. */
function hasBusyConstructor(owner: ts.Node): boolean {
  const constructors = (owner as ts.ClassLikeDeclaration).members.filter(
    ts.isConstructorDeclaration,
  );
  const copies = /^(this\.[\w$]+ = [\w$.]+|(super|Object\.assign)\([\w$.,\s]*\));?$/;
  return constructors.some(({ body }) =>
    body?.statements.some((each) => !copies.test(each.getText())),
  );
}

/** A class's method, in either syntax. A function anywhere else is an error when it is read. */
function isMethod(session: Session, member: ts.Symbol): boolean {
  if (!declarationsOf(session, member).some((each) => ts.isClassLike(ownerOf(each)))) return false;
  const type = session.checker.getNonNullableType(session.checker.getTypeOfSymbol(member));
  return type.getCallSignatures().length > 0;
}

export function isData(session: Session, member: ts.Symbol): boolean {
  const declarations = declarationsOf(session, member);
  const isWriteOnly = declarations.length > 0 && declarations.every(ts.isSetAccessor);
  if (isWriteOnly || isPhantom(member, false) || declarations.some(isPrivate)) return false;
  return !isMethod(session, member);
}
