// The object types that are not read property by property: lists, Map, Date and the like.
import { type BuiltinName, builtins } from "../../../../runtime/codecs/builtins.ts";
import { branchesOf } from "../../../model/shape-queries.ts";
import type { Shape } from "../../../model/shape.ts";
import { isUndefined } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { sourceOf } from "../mapped.ts";
import { isPhantom } from "../members.ts";
import { neverShape, type Place, type Session } from "../session.ts";
import type { Written } from "../written/written.ts";
import type { ShapeReader } from "./shape-reader.ts";

const builtinNames = new Map<string, BuiltinName>([
  ...Object.entries(builtins).map(([key, { name }]) => [name, key as BuiltinName] as const),
  ["Uint8Array", "bytes"],
  ["Buffer", "buffer"],
]);

export function readKnown(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape | undefined {
  const { session } = reader;
  const direct = readDirect(reader, type, written, place);
  if (direct) return direct;
  for (const base of basesOf(session, type)) {
    if (!isKnown(session, base)) continue;
    const inherited = new Set(session.checker.getPropertiesOfType(base).map((each) => each.name));
    const added = session.checker
      .getPropertiesOfType(type)
      .filter((each) => !inherited.has(each.name) && !isPhantom(each, true));
    const isClass = type.symbol?.flags & ts.SymbolFlags.Class;
    const lost = added.find(
      (each) => !(each.flags & (ts.SymbolFlags.Optional | (isClass ? ts.SymbolFlags.Method : 0))),
    );
    const name = session.checker.typeToString(base);
    if (isClass && place.direction === "decode") {
      return session.fail("class-input", place, {
        path: place.path,
        name: type.symbol.name,
        what: `the methods of \`${name}\``,
      });
    }
    if (lost) {
      return session.fail("unsupported-type", place, {
        path: place.path,
        what: `a \`${name}\` with a property \`${lost.name}\` of its own`,
      });
    }
    const shape = readDirect(reader, base, written, place)!;
    return shape === neverShape ? shape : { ...shape, nominal: true };
  }
  const viewed = viewedType(session, type);
  const shape = viewed && readDirect(reader, viewed, written, place);
  return shape && shape !== neverShape ? { ...shape, nominal: true } : shape;
}

/** `Readonly<Date>` and its kin are mapped types, but their values are still Dates, Sets or Maps. */
function viewedType(session: Session, type: ts.Type): ts.Type | undefined {
  const members = session.checker.getPropertiesOfType(type);
  const keepsMethod = (member: ts.Symbol): boolean =>
    session.checker.getTypeOfSymbol(member).getCallSignatures().length > 0;
  const sources = new Set(members.map(sourceOf));
  const [source] = sources;
  const isView =
    sources.size === 1 &&
    source &&
    isKnown(session, source) &&
    !session.checker.isArrayLikeType(source);
  return isView && members.some(keepsMethod) ? source : undefined;
}

/** What a type extends or is an intersection of, at any remove, with type arguments filled in. */
function basesOf(session: Session, type: ts.Type): ts.Type[] {
  const target = (type as ts.TypeReference).target ?? type;
  const { checker } = session;
  const declared = target.isClassOrInterface() ? checker.getBaseTypes(target) : [];
  const bases = type.isIntersection() ? type.types : declared;
  const filled = bases.map((base) => {
    // The bases of `List<string>` are those of `List<T>`, but its index signature is filled in.
    const item = target !== type && checker.isArrayType(base) && type.getNumberIndexType();
    return item ? (checker as unknown as ArrayMaker).createArrayType(item) : base;
  });
  return filled.flatMap((base) => [base, ...basesOf(session, base)]);
}

interface ArrayMaker {
  createArrayType(item: ts.Type): ts.Type;
}

function isKnown(session: Session, type: ts.Type): boolean {
  const name = platformName(session, type) ?? "";
  return (
    session.checker.isTupleType(type) ||
    builtinNames.has(name) ||
    /^(Readonly)?(Array|Set|Map)$/.test(name)
  );
}

/** The name of a type that the language or Node declares. A user's own `Date` has none. */
function platformName(session: Session, type: ts.Type): string | undefined {
  const symbol = type.symbol as ts.Symbol | undefined;
  if (!symbol || !(symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class)))
    return undefined;
  const declaration = symbol.declarations?.find(
    (each) => session.isStandard(each) || each.getSourceFile().fileName.includes("/@types/node/"),
  );
  if (!declaration) return undefined;
  const space = ts.isModuleBlock(declaration.parent) && declaration.parent.parent.name.text;
  return space === "Temporal" ? `Temporal.${symbol.name}` : symbol.name;
}

function readDirect(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape | undefined {
  const { session } = reader;
  if (!isKnown(session, type)) return undefined;
  if (session.checker.isTupleType(type))
    return readTuple(reader, type as ts.TupleTypeReference, written, place);
  const name = platformName(session, type)!;
  const builtin = builtinNames.get(name);
  if (builtin) return { kind: "builtin", type: builtin };
  const parts = session.checker.getTypeArguments(type as ts.TypeReference);
  const part = (index: number): Shape =>
    reader.read(parts[index]!, written?.parts?.[index], session.within(place, "[]"));
  const named = type.aliasSymbol && { name: type.aliasSymbol.name };
  if (!name.endsWith("Map"))
    return { kind: name.endsWith("Set") ? "set" : "array", item: part(0), ...named };
  const key = part(0);
  const isText = (branch: Shape): boolean =>
    branch.kind === "string" ||
    (branch.kind === "literal" && branch.values.every((value) => typeof value === "string"));
  if (!branchesOf(key).every(isText)) return session.fail("map-key", place, { path: place.path });
  return { kind: "map", key, value: part(1), ...named };
}

function readTuple(
  reader: ShapeReader,
  type: ts.TupleTypeReference,
  written: Written | undefined,
  place: Place,
): Shape {
  const { elementFlags, labeledElementDeclarations } = type.target;
  const types = reader.session.checker.getTypeArguments(type);
  const parts = written?.parts?.length === elementFlags.length ? written.parts : [];
  const shapes = elementFlags.map((flags, index) => {
    // In a result, an optional position that is unset before one that is set has to be `null`.
    const isLast = index === elementFlags.length - 1;
    const dropsUnset = flags & ts.ElementFlags.Optional && (place.direction === "decode" || isLast);
    const keep = dropsUnset ? (member: ts.Type) => !isUndefined(member) : undefined;
    return reader.read(
      types[index]!,
      parts[index],
      reader.session.within(place, `[${index}]`),
      keep,
    );
  });
  const restAt = elementFlags.findIndex((flags) => flags & ts.ElementFlags.Variable);
  const count = restAt < 0 ? shapes.length : restAt;
  return {
    kind: "tuple",
    items: shapes.slice(0, count),
    required: elementFlags.slice(0, count).filter((flags) => flags & ts.ElementFlags.Required)
      .length,
    ...(restAt >= 0 && { rest: shapes[restAt]! }),
    last: shapes.slice(count + 1),
    labels: shapes.map((_, index) => labeledElementDeclarations?.[index]?.name.getText()),
    ...(type.aliasSymbol && { name: type.aliasSymbol.name }),
  };
}
