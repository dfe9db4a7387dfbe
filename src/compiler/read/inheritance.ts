import { diagnose } from "../diagnostics/catalog.ts";
import { type Docs, spanOf } from "./docs.ts";
import type { Reading } from "./reading.ts";
import { isUnresolved } from "./unresolved.ts";
import { ts } from "./typescript.ts";

/** A class, then its bases and mixins, nearest first. */
export function lineageOf(
  reading: Reading,
  node: ts.ClassLikeDeclaration,
): ts.ClassLikeDeclaration[] {
  const { checker } = reading;
  const lineage = new Set([node]);
  const classesOf = (type: ts.Type): ts.ClassLikeDeclaration[] =>
    type.isIntersection()
      ? type.types.flatMap(classesOf)
      : (type.getSymbol()?.declarations?.filter(ts.isClassLike) ?? []);
  for (const each of lineage) {
    const type = instanceTypeOf(checker, each);
    for (const base of (type.getBaseTypes() ?? []).flatMap(classesOf)) lineage.add(base);
  }
  return [...lineage];
}

export function instanceTypeOf(checker: ts.TypeChecker, node: ts.ClassLikeDeclaration): ts.Type {
  const type = checker.getTypeAtLocation(node);
  return ts.isClassExpression(node) ? checker.getDeclaredTypeOfSymbol(type.symbol) : type;
}

/** The base that a class names, where it does not resolve. */
export function unresolvedBaseOf(
  { checker }: Reading,
  node: ts.ClassLikeDeclaration,
): ts.Expression | undefined {
  const clause = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  const base = clause?.types[0]?.expression;
  return base && isUnresolved(checker.getTypeAtLocation(base)) ? base : undefined;
}

/** A base that does not resolve may hold tools, scopes or a constructor that we cannot see. */
export function checkBases(reading: Reading, node: ts.ClassLikeDeclaration): void {
  for (const each of lineageOf(reading, node)) {
    const base = unresolvedBaseOf(reading, each);
    if (base) reading.report(diagnose("unresolved-base", spanOf(base), { name: base.getText() }));
  }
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
