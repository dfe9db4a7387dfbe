// A property of an object and a parameter of a method are read alike: a type, and comments on it.
import { childrenOf } from "../../../model/shape-queries.ts";
import type { Property, Shape } from "../../../model/shape.ts";
import { type Docs, readDocs } from "../../comments/docs.ts";
import { constituentsOf, isUndefined, nameSpanOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { neverShape, type Place } from "../session.ts";
import { constrain } from "../tags/constraints.ts";
import { defaultOf, defaultTag } from "../tags/defaults.ts";
import { refuseStrayGuards } from "../tags/guards.ts";
import { notesFrom } from "../tags/notes.ts";
import type { Written } from "../written/written.ts";
import type { ShapeReader } from "./shape-reader.ts";

export interface PropertySource {
  readonly name: string;
  readonly type: ts.Type;
  readonly optional: boolean;
  readonly declarations: readonly ts.Declaration[];
  readonly written: Written | undefined;
  /** In place of the comment on its declaration. */
  readonly docs?: Docs | undefined;
  /** The declarations of a base type that these restate. */
  readonly overridden?: readonly ts.Declaration[];
  /** A mapped type may have changed its type, so a tag that no longer applies is no error. */
  readonly transformed?: boolean;
  readonly excluded?: boolean;
  /** Part of a partial update, into which no default may slip. */
  readonly patch?: boolean;
  readonly initializer?: ts.Expression | undefined;
}

export function readProperty(reader: ShapeReader, place: Place, source: PropertySource): Property {
  const { session } = reader;
  const { name, type, declarations, overridden = [] } = source;
  const isInput = place.direction === "decode";
  const comments = [...overridden, ...declarations]
    .filter((node) => !session.isStandard(node))
    .map((node) => ({ node, docs: source.docs ?? readDocs(node) }));
  for (const { node } of comments) refuseStrayGuards(session, node, true);
  const notes = Object.assign(
    {},
    ...comments.map((each) => notesFrom(session, each)),
  ) as Partial<Property>;
  const mayBeUnset = constituentsOf(type).some(isUndefined);
  const presence = source.optional ? "optional" : mayBeUnset ? "undefinable" : "required";
  const span = nameSpanOf(place.node);
  const isHidden = notes.hidden || source.excluded;
  const hasDefault = comments.some(({ docs }) => defaultTag(docs));

  // What is hidden may be of any type, unless the decoder has to make its default.
  let shape = neverShape;
  if (!isHidden || (isInput && (hasDefault || (presence === "required" && source.initializer)))) {
    for (const declaration of declarations) reader.resolution.check(declaration);
    shape = readValue(reader, place, source);
    for (const each of comments) {
      const isStrict =
        !source.transformed && !overridden.includes(each.node) && session.isOwn(each.node);
      shape = constrain(session, shape, each, place, isStrict);
    }
  }
  const hidden = isHidden || holdsHidden(shape);
  const fallback = isInput ? defaultOf(session, place, shape, comments, source) : undefined;
  if (hidden && isInput && presence === "required" && !fallback?.applied) {
    session.fail("hidden-required", place, { path: place.path });
  }
  const kept = hidden && !fallback?.applied ? neverShape : shape;
  return {
    ...notes,
    name,
    shape: kept,
    presence,
    span,
    ...(hidden && { hidden }),
    ...(fallback && { default: fallback }),
  };
}

function readValue(
  reader: ShapeReader,
  place: Place,
  { type, declarations, written }: PropertySource,
): Shape {
  const { session } = reader;
  if (place.direction === "decode") {
    const isUntyped = (each: ts.Node): boolean =>
      session.isOwn(each) &&
      !(each as ts.ParameterDeclaration).type &&
      !ts.isPropertyAssignment(each) &&
      !ts.isShorthandPropertyAssignment(each);
    const isImplicit = type.flags & ts.TypeFlags.Any && declarations.some(isUntyped);
    if (isImplicit) {
      session.incomplete = true;
      return session.fail("untyped-value", place, { path: place.path });
    }
    if (session.membersOf(type).length === 0)
      return session.fail("unsupported-type", place, { path: place.path, what: "`never`" });
  }
  return reader.read(type, written, place, (member) => !isUndefined(member));
}

/** Whether it is of a `@hidden` type, or is a list or a union that has one. */
export function holdsHidden(shape: Shape, seen = new Set<Shape>()): boolean {
  if (shape.hidden) return true;
  if (shape.kind === "object" || seen.has(shape)) return false;
  seen.add(shape);
  return childrenOf(shape).some((child) => holdsHidden(child, seen));
}
