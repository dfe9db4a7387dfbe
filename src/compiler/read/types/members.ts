// Questions about the properties of a type, and about where they were declared.
import { isHidden } from "../comments/docs.ts";
import { hasModifier } from "../symbols.ts";
import { ts } from "../typescript.ts";
import { isMapped, unlinkedOriginOf } from "./mapped.ts";
import { compare, compareRanks, type Rank, rankOf } from "./order.ts";
import type { Session } from "./session.ts";

/** In an order that does not depend on what the checker was asked before. */
export function propertiesOf(
  session: Session,
  type: ts.Type,
  keyOrder: readonly string[],
): ts.Symbol[] {
  const runs: ts.Symbol[][] = [];
  for (const property of session.checker.getPropertiesOfType(type)) {
    const run = runs.at(-1);
    if (run && isMapped(property) && isMapped(run[0]!)) run.push(property);
    else runs.push([property]);
  }
  const written = new Map(keyOrder.map((name, index) => [name, index]));
  const rank = (property: ts.Symbol): Rank => {
    const [declaration] = declarationsOf(session, property);
    return declaration ? rankOf(declaration) : ["", written.get(property.name) ?? 0];
  };
  return runs.flatMap((run) =>
    run.length === 1
      ? run
      : run
          .map((property) => ({ property, rank: rank(property) }))
          .sort((a, b) => compareRanks(a.rank, b.rank) || compare(a.property.name, b.property.name))
          .map(({ property }) => property),
  );
}

/** Also behind a key that a mapped type renamed, which has none of its own. */
export function declarationsOf(session: Session, property: ts.Symbol): readonly ts.Declaration[] {
  if (property.declarations?.length) return property.declarations;
  return session.checker.getRootSymbols(property).flatMap((root) => {
    const origin = root.declarations?.length ? undefined : unlinkedOriginOf(session, root);
    return origin ? declarationsOf(session, origin) : (root.declarations ?? []);
  });
}

/** The declarations of a property, after those that it restates. */
export function lineageOf(session: Session, property: ts.Symbol): ts.Declaration[] {
  const own = declarationsOf(session, property);
  return [...own.flatMap((each) => overriddenBy(session, each, property.name)), ...own];
}

/** The declarations of a base type or an implemented one that this one restates, outermost base first. */
export function overriddenBy(
  session: Session,
  declaration: ts.Declaration,
  name: string,
  seen = new Set([declaration]),
): ts.Declaration[] {
  const owner = ownerOf(declaration);
  if (
    !owner ||
    !(ts.isInterfaceDeclaration(owner) || ts.isClassLike(owner)) ||
    !owner.heritageClauses
  )
    return [];
  const type = session.checker.getTypeAtLocation(owner);
  const bases = type.isClassOrInterface() ? session.checker.getBaseTypes(type) : [];
  const implemented = owner.heritageClauses
    .filter(({ token }) => token === ts.SyntaxKind.ImplementsKeyword)
    .flatMap(({ types }) => types.map((each) => session.checker.getTypeAtLocation(each)));
  return [...implemented, ...bases]
    .flatMap((base) => base.getProperty(name)?.declarations ?? [])
    .filter((each) => !seen.has(each) && seen.add(each))
    .flatMap((each) => [...overriddenBy(session, each, name, seen), each]);
}

/** Whether its type is the one in its declaration, with no type parameter filled in. */
export function isAsDeclared({ checker }: Session, member: ts.Symbol): boolean {
  const name = ts.getNameOfDeclaration(member.declarations?.[0]);
  const declared = name && checker.getSymbolAtLocation(name);
  return (
    declared !== undefined && checker.getTypeOfSymbol(declared) === checker.getTypeOfSymbol(member)
  );
}

/** A variable, a parameter or a property. */
export function isValueDeclaration(node: ts.Node): node is ts.VariableDeclaration {
  return (
    ts.isVariableDeclaration(node) ||
    ts.isParameter(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isPropertySignature(node) ||
    ts.isPropertyAssignment(node) ||
    ts.isShorthandPropertyAssignment(node) ||
    ts.isAccessor(node)
  );
}

/** The class, interface or literal that declares a member. */
export function ownerOf(declaration: ts.Node): ts.Node {
  return ts.isParameter(declaration) ? declaration.parent.parent : declaration.parent;
}

/** The project's own `@hidden` type, or property, inside whose text a member is declared. */
export function hiddenOwnerOf(session: Session, member: ts.Node): ts.Declaration | undefined {
  if (!session.isOwn(member) || !(ts.isTypeElement(member) || ts.isClassElement(member)))
    return undefined;
  for (let owner = member.parent; ; owner = owner.parent) {
    if (ts.isTypeNode(owner)) continue;
    if (!ts.isFunctionLike(owner) && isHidden(owner)) return owner as ts.Declaration;
    if (!ts.isTypeElement(owner)) return undefined;
  }
}

export function isSymbolKey(property: ts.Symbol): boolean {
  return (property.escapedName as string).startsWith("__@");
}

/** A brand: a property that only the type checker sees. An array or a Date can have no other kind. */
export function isPhantom(property: ts.Symbol, onBuiltin: boolean): boolean {
  const names = onBuiltin ? /^_|brand/i : /^_+(brand|flavou?r|nominal|opaque)_*$/i;
  return isSymbolKey(property) || names.test(property.name);
}

export function isPrivate(declaration: ts.Declaration): boolean {
  const name = ts.getNameOfDeclaration(declaration);
  const modifiers = ts.ModifierFlags.NonPublicAccessibilityModifier;
  return (
    (name !== undefined && ts.isPrivateIdentifier(name)) || hasModifier(declaration, modifiers)
  );
}

export function decoratorsOf(node: ts.Node): string[] {
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  return decorators.map(({ expression }) =>
    (ts.isCallExpression(expression) ? expression.expression : expression)
      .getText()
      .replace(/.*\./s, ""),
  );
}

/** By class-transformer's `@Exclude()`, on the member or on a class that does not `@Expose()` it. */
export function isExcluded(declaration: ts.Declaration): boolean {
  const own = decoratorsOf(declaration);
  return (
    own.includes("Exclude") ||
    (decoratorsOf(ownerOf(declaration)).includes("Exclude") && !own.includes("Expose"))
  );
}
