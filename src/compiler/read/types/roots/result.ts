import { isSecretField } from "../../../../runtime/codecs/secret-names.ts";
import { nearest } from "../../../../runtime/codecs/nearest.ts";
import { didYouMean } from "../../../diagnostics/catalog.ts";
import {
  childrenOf,
  identityOf,
  isBytes,
  resolve,
  visibleProperties,
} from "../../../model/shape-queries.ts";
import type { Mention, Shape } from "../../../model/shape.ts";
import type { Span } from "../../../model/span.ts";
import { constituentsOf, isUndefined, nameSpanOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { checkOpenPlaces } from "../origins/open.ts";
import type { ResultSource } from "../reader.ts";
import { neverShape, type Place, type Session } from "../session.ts";
import { holdsHidden } from "../shapes/properties.ts";
import type { ShapeReader } from "../shapes/shape-reader.ts";
import { bindingsOf } from "./parameters.ts";

export function readResult(reader: ShapeReader, source: ResultSource): Shape {
  const { declaration, type, omit, reveals = [] } = source;
  const { session } = reader;
  const node =
    ts.isArrowFunction(declaration) || ts.isFunctionExpression(declaration)
      ? declaration.parent
      : declaration;
  const place: Place = { direction: "encode", path: "result", node };
  const keep = (member: ts.Type): boolean => !omit?.(member);
  reader.resolution.checkResult(declaration);
  const bindings = bindingsOf(reader, source.owner);
  const written = reader.written.ofResult(declaration, bindings);
  const isVoid = constituentsOf(type).filter(keep).every(isUndefined);
  const shape: Shape = isVoid
    ? { kind: "undefined" }
    : reader.root(() => reader.read(type, written, place, keep), neverShape);
  if (holdsHidden(shape)) return session.fail("hidden-result", place, {});
  checkOpenPlaces(reader.written, declaration, bindings, shape, place);
  if (shape !== neverShape)
    checkLeaks(session, { name: "result", path: "result", span: nameSpanOf(node), shape }, reveals);
  return shape;
}

interface Field {
  readonly name: string;
  readonly path: string;
  readonly span: Span;
  readonly shape: Shape;
}

/** Finds the fields that look like secrets or that cannot be projected, and are not revealed. */
function checkLeaks(session: Session, result: Field, reveals: readonly Mention[]): void {
  const revealed = new Set(reveals.map((mention) => mention.name));
  const seen = new Set<object>();
  const fields = [result];
  for (const { name, path, span, shape } of fields) {
    const parts = contentsOf(shape);
    const isUntyped = parts.some((part) => part.kind === "any" && !part.spelled);
    if (!revealed.has(name)) {
      // Where a program is partial, what looks untyped may only lack its types.
      if (isUntyped) session.incomplete = true;
      const holdsText = parts.some(
        (part) => part.kind === "string" || part.kind === "any" || isBytes(part),
      );
      if (holdsText && isSecretField(name)) session.fail("secret-in-result", span, { path, name });
      else if (isUntyped) session.fail("untyped-result", span, { path, name });
    }
    for (const part of parts) {
      if (part.kind !== "object" || seen.has(identityOf(part))) continue;
      seen.add(identityOf(part));
      for (const each of visibleProperties(part)) {
        fields.push({
          name: each.name,
          path: `${path}.${each.name}`,
          span: each.span,
          shape: each.shape,
        });
      }
    }
  }
  const names = new Set(fields.map((field) => field.name));
  for (const { name, span } of reveals) {
    if (!names.has(name))
      session.fail("unknown-reveal", span, {
        name,
        hint: didYouMean(nearest(name.replace(/.*\./, ""), names)),
      });
  }
}

/** All that a field holds short of another named field: its items, branches and entries. */
function contentsOf(shape: Shape): Shape[] {
  const parts = new Set<Shape>([resolve(shape)]);
  for (const part of parts) {
    const entries = part.kind === "object" ? part.rest : part.kind === "map" && part;
    const inner = entries ? [entries.value] : part.kind === "object" ? [] : childrenOf(part);
    for (const child of inner) parts.add(resolve(child));
  }
  return [...parts];
}
