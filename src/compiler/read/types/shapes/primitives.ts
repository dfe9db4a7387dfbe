import type { Shape } from "../../../model/shape.ts";
import { descriptionOf, readDocs } from "../../comments/docs.ts";
import { isUnresolved } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { neverShape, type Place } from "../session.ts";
import { refuseStrayGuards } from "../tags/guards.ts";
import type { Written } from "../written/written.ts";
import type { ShapeReader } from "./shape-reader.ts";
import { patternOf } from "./templates.ts";

const Flags = ts.TypeFlags;

/** The shape of any type but an object. */
export function readPrimitive(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape | undefined {
  const { session } = reader;
  const { flags } = type;
  const { path } = place;
  const unsupported = (what: string): Shape =>
    session.fail("unsupported-type", place, { path, what });
  if (isGeneric(type)) return readGeneric(reader, type, written, place);
  if (flags & Flags.Object) return undefined;
  if (type.isIntersection()) return readBrand(reader, type, written, place);
  if (flags & (Flags.Any | Flags.Unknown)) return readAny(reader, type, written, place);
  if (flags & Flags.String) return { kind: "string" };
  if (flags & Flags.Number) return { kind: "number" };
  if (flags & Flags.BigInt) return { kind: "builtin", type: "bigint" };
  if (flags & Flags.Null) return { kind: "null" };
  if (flags & Flags.VoidLike) return { kind: "undefined" };
  if (flags & Flags.BooleanLiteral) {
    return { kind: "literal", values: [session.checker.typeToString(type) === "true"] };
  }
  const member = flags & Flags.EnumLiteral ? type.symbol.valueDeclaration : undefined;
  if (member && ts.isEnumMember(member)) refuseStrayGuards(session, member);
  if (type.isStringLiteral() || type.isNumberLiteral())
    return readLiteral(type) ?? unsupported("an infinite number");
  if (flags & (Flags.TemplateLiteral | Flags.StringMapping)) {
    if (place.direction === "encode") return { kind: "string" };
    const pattern = patternOf(type);
    if (pattern !== undefined) return { kind: "string", pattern: [pattern], nominal: true };
  }
  if (flags & Flags.NonPrimitive) {
    const value: Shape = { kind: "any", spelled: written?.spelled ?? false };
    return { kind: "object", properties: [], rest: { key: { kind: "string" }, value } };
  }
  // `keyof` a name that does not resolve holds `symbol`, and that name is already reported.
  if (flags & Flags.ESSymbolLike)
    return reader.resolution.failures > 0 ? neverShape : unsupported("a symbol");
  if (flags & Flags.Enum) return unsupported("an enum with a computed member");
  if (flags & Flags.BigIntLiteral) {
    return place.direction === "encode"
      ? { kind: "builtin", type: "bigint" }
      : unsupported("a bigint literal");
  }
  return session.fail("open-generic", place, { path, type: session.checker.typeToString(type) });
}

function isGeneric(type: ts.Type): boolean {
  if (type.isIntersection()) return type.types.some(isGeneric);
  if (type.flags & (Flags.InstantiableNonPrimitive | Flags.Index)) return true;
  const isMapped =
    type.flags & Flags.Object && (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped;
  const [source] = (isMapped && type.aliasTypeArguments) || [];
  return source !== undefined && isGeneric(source) && !source.getConstraint();
}

/** A generic method is called with each type parameter at its bound. */
function readGeneric(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape {
  const { checker } = reader.session;
  const bound = checker.getBaseConstraintOfType(type);
  const parts = type.isIntersection() ? type.types.filter(isGeneric) : [];
  const isBound = bound && bound !== type && parts.every((part) => part.getConstraint());
  if (isBound && !(bound.flags & Flags.Unknown)) return reader.read(bound, written, place);
  return reader.session.fail("open-generic", place, {
    path: place.path,
    type: checker.typeToString(type),
  });
}

function readAny(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape {
  const { session, resolution } = reader;
  if (!isUnresolved(type)) return { kind: "any", spelled: written?.spelled ?? false };
  session.incomplete = true;
  // A name that did not resolve is the likely cause, and is already reported.
  return resolution.failures > 0
    ? neverShape
    : session.fail("broken-type", place, { path: place.path });
}

function readLiteral(type: ts.StringLiteralType | ts.NumberLiteralType): Shape | undefined {
  const { value } = type;
  if (typeof value === "number" && !Number.isFinite(value)) return undefined;
  if (!(type.flags & Flags.EnumLiteral)) return { kind: "literal", values: [value] };
  const declared = type.symbol.valueDeclaration!;
  // An enum with one member is the same type as that member.
  const member = ts.isEnumDeclaration(declared)
    ? declared.members[0]!
    : (declared as ts.EnumMember);
  const name = typeof value === "number" && member.name.getText();
  const label = [name, descriptionOf(readDocs(member))].filter(Boolean).join(": ");
  const labels = label ? { labels: new Map([[value, label]]) } : {};
  return { kind: "literal", values: [value], nominal: true, ...labels };
}

/** `string & Brand` is a string that only the type checker tells from others. */
function readBrand(
  reader: ShapeReader,
  type: ts.IntersectionType,
  written: Written | undefined,
  place: Place,
): Shape | undefined {
  const shapes = type.types
    .filter((part) => !(part.flags & (Flags.Object | Flags.NonPrimitive)))
    .map((part) => readPrimitive(reader, part, written, place)!);
  const [first] = shapes;
  if (!first || first === neverShape) return first;
  const pattern = shapes.flatMap((shape) => (shape.kind === "string" && shape.pattern) || []);
  return { ...first, ...(pattern.length > 1 && { pattern }), nominal: true };
}
