import { isBuiltin } from "node:module";
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Docs } from "../comments/docs.ts";
import type { Reading } from "../reading.ts";
import { isUnresolved, spanOf } from "../symbols.ts";
import { ts } from "../typescript.ts";

/** A class, then its bases and mixins, nearest first. */
export function ancestryOf(
  reading: Reading,
  node: ts.ClassLikeDeclaration,
): ts.ClassLikeDeclaration[] {
  const { checker } = reading;
  const ancestry = new Set([node]);
  const classesOf = (type: ts.Type): ts.ClassLikeDeclaration[] =>
    type.isIntersection()
      ? type.types.flatMap(classesOf)
      : (type.getSymbol()?.declarations?.filter(ts.isClassLike) ?? []);
  for (const each of ancestry) {
    const type = instanceTypeOf(checker, each);
    for (const base of (type.getBaseTypes() ?? []).flatMap(classesOf)) ancestry.add(base);
  }
  return [...ancestry];
}

export function instanceTypeOf(checker: ts.TypeChecker, node: ts.ClassLikeDeclaration): ts.Type {
  // For a class expression, the checker gives the type of the class itself.
  const keyword = ts.isClassExpression(node) && node.getChildren().find(isClassKeyword);
  const symbol = keyword && checker.getSymbolAtLocation(keyword);
  return symbol ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeAtLocation(node);
}

function isClassKeyword({ kind }: ts.Node): boolean {
  return kind === ts.SyntaxKind.ClassKeyword;
}

function unresolvedBasesOf(reading: Reading, node: ts.ClassLikeDeclaration): ts.Expression[] {
  return ancestryOf(reading, node)
    .flatMap(({ heritageClauses = [] }) => heritageClauses)
    .filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
    .flatMap(({ types }) => types.map(({ expression }) => expression))
    .filter((base) => isUnresolved(reading.checker.getTypeAtLocation(base)));
}

/** A base that does not resolve may hold scopes or a constructor that we cannot see. */
export function checkBases(reading: Reading, node: ts.ClassLikeDeclaration): void {
  for (const base of unresolvedBasesOf(reading, node)) {
    reading.doubt();
    reading.report(diagnose("unresolved-base", spanOf(base), { name: base.getText() }));
  }
}

/** Whether a class extends one that is not loaded and may have tools, as the platform's do not. */
export function mayInheritUnseen(reading: Reading, node: ts.ClassLikeDeclaration): boolean {
  return unresolvedBasesOf(reading, node).some((base) => {
    if (!ts.isIdentifier(base)) return true;
    const declaration = reading.checker.getSymbolAtLocation(base)?.declarations?.[0];
    const from = ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
    return declaration !== undefined && !(from && ts.isStringLiteral(from) && isBuiltin(from.text));
  });
}

/** An override keeps each tag of the base's that it does not restate. */
export function inheritDocs(base: Docs, override: Docs): Docs {
  const restated = new Set(override.tags.map(({ name }) => name));
  if (override.summary) restated.add("description");
  return {
    summary: override.summary || (restated.has("description") ? "" : base.summary),
    tags: [...base.tags.filter(({ name }) => !restated.has(name)), ...override.tags],
  };
}
