// The tags that guard a value: `@hidden` and the constraints. None may be lost in silence.
import { diagnose } from "../../../diagnostics/catalog.ts";
import type { Direction } from "../../../model/shape-calls.ts";
import { isPragma, tagOf } from "../../../model/tags.ts";
import { placesOf } from "../../comments/claims.ts";
import { docCommentsOf, plainTagsOf, readDocs, type Tag } from "../../comments/docs.ts";
import { referenceName } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { lineageOf } from "../members.ts";
import type { Session } from "../session.ts";
import { isConstraint } from "./constraints.ts";

function isGuard(tag: Tag): boolean {
  return tag.name === "hidden" || (isConstraint(tag) && !isPragma(tag));
}

/** The first guard on a declaration. Only input is held to constraints. */
export function guardOn(declaration: ts.Node, direction: Direction = "decode"): Tag | undefined {
  const docs = readDocs(declaration);
  return tagOf(docs, "hidden") ?? (direction === "decode" ? docs.tags.find(isGuard) : undefined);
}

/** The properties that are guarded, or of a type that is, each with the declaration that says so. */
export function guardedPropertiesOf(
  session: Session,
  type: ts.Type,
  direction: Direction,
): Map<string, ts.Declaration> {
  const seen = new Set<ts.Node>();
  const guardBehind = (declaration: ts.Declaration): ts.Declaration | undefined => {
    if (!session.isOwn(declaration) || ts.isMethodDeclaration(declaration) || seen.has(declaration))
      return undefined;
    seen.add(declaration);
    return guardOn(declaration, direction)
      ? declaration
      : aliasIn((declaration as ts.PropertySignature).type);
  };
  const aliasIn = (node: ts.Node | undefined): ts.Declaration | undefined => {
    if (!node || ts.isTypeLiteralNode(node)) return undefined;
    const name = referenceName(node);
    if (!name) return ts.forEachChild(node, aliasIn);
    const alias = session.symbolAt(name)?.declarations?.find(ts.isTypeAliasDeclaration);
    return alias && guardBehind(alias);
  };
  const isObject = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
  const properties = isObject && !session.checker.isArrayLikeType(type) ? type.getProperties() : [];
  return new Map(
    properties.flatMap((property) => {
      seen.clear();
      const guarded = lineageOf(session, property).map(guardBehind).find(Boolean);
      return guarded ? [[property.name, guarded]] : [];
    }),
  );
}

/** Reports a guard that stands on something that is no value, or in a plain comment. */
export function refuseStrayGuards(session: Session, node: ts.Node, isValue = false): void {
  if (!session.isOwn(node)) return;
  for (const { name, span } of plainTagsOf(node).filter(isGuard))
    session.report(diagnose("plain-comment", span, { name }));
  if (isValue || docCommentsOf(node).length === 0) return;
  for (const { name, span } of readDocs(node).tags.filter(isGuard))
    session.report(diagnose("misplaced-tag", span, { name, places: placesOf(name) }));
}
