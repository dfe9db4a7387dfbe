// Questions about the properties of a type, and about where they were declared.
import { ts } from "../typescript.ts";
import type { Session } from "./session.ts";
import { compare } from "./unions.ts";

/** What the checker keeps on a property that a mapped type made. It has no public API for it. */
interface Mapped {
  readonly links?: {
    readonly mappedType?: { readonly declaration: ts.MappedTypeNode };
    readonly syntheticOrigin?: ts.Symbol;
    readonly containingType?: ts.IntersectionType;
  };
}

export function isMapped(property: ts.Symbol): boolean {
  return (property as Mapped).links?.mappedType !== undefined;
}

/** Whether it came through `Partial` or the like, where leaving it out means "do not change it". */
export function isMadeOptional(property: ts.Symbol): boolean {
  const { mappedType, syntheticOrigin, containingType } = (property as Mapped).links ?? {};
  const mark = mappedType?.declaration.questionToken;
  if (mark) return mark.kind !== ts.SyntaxKind.MinusToken;
  const origins = containingType?.types.map((part) => part.getProperty(property.name)) ?? [
    syntheticOrigin,
  ];
  return origins.some((origin) => origin && origin !== property && isMadeOptional(origin));
}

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
  const rank = (property: ts.Symbol): [string, number] => {
    const [declaration] = declarationsOf(session, property);
    return [
      declaration?.getSourceFile().fileName ?? "",
      declaration?.pos ?? written.get(property.name) ?? 0,
    ];
  };
  return runs.flatMap((run) =>
    run.length === 1
      ? run
      : run
          .map((property) => ({ property, rank: rank(property) }))
          .sort(
            (a, b) =>
              compare(a.rank[0], b.rank[0]) ||
              a.rank[1] - b.rank[1] ||
              compare(a.property.name, b.property.name),
          )
          .map(({ property }) => property),
  );
}

/** Also behind a key that a mapped type renamed, which has none of its own. */
export function declarationsOf(session: Session, property: ts.Symbol): readonly ts.Declaration[] {
  if (property.declarations?.length) return property.declarations;
  return session.checker.getRootSymbols(property).flatMap((root) => root.declarations ?? []);
}

/** The declarations of a base type that this one restates, outermost base first. */
export function overriddenBy(
  session: Session,
  declaration: ts.Declaration,
  name: string,
): ts.Declaration[] {
  const owner = ownerOf(declaration);
  if (!(ts.isInterfaceDeclaration(owner) || ts.isClassLike(owner)) || !owner.heritageClauses)
    return [];
  const type = session.checker.getTypeAtLocation(owner);
  const bases = type.isClassOrInterface() ? session.checker.getBaseTypes(type) : [];
  return bases
    .flatMap((base) => base.getProperty(name)?.declarations ?? [])
    .flatMap((each) => [...overriddenBy(session, each, name), each]);
}

/** The class, interface or literal that declares a member. */
export function ownerOf(declaration: ts.Node): ts.Node {
  return ts.isParameter(declaration) ? declaration.parent.parent : declaration.parent;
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
  if (name && ts.isPrivateIdentifier(name)) return true;
  return (
    (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) !==
    0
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
