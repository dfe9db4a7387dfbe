import type { Notes, Shape } from "../../../model/shape.ts";
import { constituentsOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { commentOn, neverShape, type Place, type Session } from "../session.ts";
import { enumOf } from "../shapes/unions.ts";
import type { Written } from "../written/written.ts";
import { constrain } from "./constraints.ts";
import { taggedDefault } from "./defaults.ts";
import { notesFrom } from "./notes.ts";

/** Reads a shape, and adds the comments of its interface, class or enum, then of each alias. */
export function applyTypeComments(
  session: Session,
  types: readonly ts.Type[],
  written: Written | undefined,
  place: Place,
  read: () => Shape,
): Shape {
  const declarations = [...ownDeclarations(session, types), ...(written?.aliases ?? [])];
  if (declarations.length === 0) return read();
  const notes = Object.assign(
    {},
    ...declarations.map((each) => notesOfType(session, each)),
  ) as Notes;
  if (notes.hidden) return { kind: "never", hidden: true };
  let shape = read();
  if (shape === neverShape) return shape;
  for (const declaration of declarations) {
    const isStrict = session.isOwn(declaration) && declares(session, declaration, types);
    shape = constrain(session, shape, commentOn(declaration), place, isStrict);
  }
  const fallback =
    place.direction === "decode" &&
    taggedDefault(session, place, shape, declarations.filter(isType).map(commentOn));
  if (!fallback && Object.keys(notes).length === 0) return shape;
  return { ...shape, ...notes, ...(fallback && { default: fallback }) };
}

function ownDeclarations(session: Session, types: readonly ts.Type[]): ts.Declaration[] {
  const symbol = types.length === 1 ? (types[0]!.symbol as ts.Symbol | undefined) : undefined;
  const declarations = types.length > 1 ? [enumOf(types)] : (symbol?.declarations ?? []);
  // The platform's comments on `Date` or `Buffer` say nothing of the value at hand.
  const isPlatform = (each: ts.Node): boolean =>
    session.isStandard(each) || each.getSourceFile().fileName.includes("/@types/node/");
  const named = declarations.filter((each) => each !== undefined).filter(isType);
  return named.some(isPlatform) ? [] : named;
}

function isType(declaration: ts.Declaration): boolean {
  return (
    ts.isTypeAliasDeclaration(declaration) ||
    ts.isInterfaceDeclaration(declaration) ||
    ts.isClassDeclaration(declaration) ||
    ts.isEnumDeclaration(declaration)
  );
}

/** The comment on a helper such as `Simplify<T>` describes the helper, not the value. */
function notesOfType(session: Session, declaration: ts.Declaration): Notes {
  const isOwn = session.isOwn(declaration);
  const { hidden, ...notes } = notesFrom(session, commentOn(declaration));
  // A value lends its guards with its type, and not its description.
  if (!isType(declaration)) return hidden ? { hidden } : {};
  const isGeneric = (declaration as ts.TypeAliasDeclaration).typeParameters !== undefined;
  const isHelper =
    isGeneric &&
    ts.isTypeAliasDeclaration(declaration) &&
    !(isOwn && ts.isTypeLiteralNode(declaration.type));
  // On a library's interface, `@hidden` is TypeDoc's, and only keeps it out of the docs.
  const hides = hidden && (isOwn || ts.isTypeAliasDeclaration(declaration));
  return { ...(isHelper ? {} : notes), ...(hides && { hidden }) };
}

/** Whether this is the very type that was declared, and not one made from it. */
function declares(
  session: Session,
  declaration: ts.Declaration,
  types: readonly ts.Type[],
): boolean {
  if (!ts.isTypeAliasDeclaration(declaration))
    return isType(declaration) || ts.isIndexSignatureDeclaration(declaration);
  const declared = constituentsOf(session.checker.getTypeFromTypeNode(declaration.type));
  const present = new Set(types);
  return declared.every((type) => present.has(type));
}
