import type { Entries, Property, Shape } from "../../model/shape.ts";
import { ts } from "../typescript.ts";
import {
  declarationsOf,
  decoratorsOf,
  isExcluded,
  isMadeOptional,
  isMapped,
  isPhantom,
  isPrivate,
  isSymbolKey,
  overriddenBy,
  ownerOf,
  propertiesOf,
} from "./members.ts";
import { holdsHidden, readProperty } from "./properties.ts";
import { constituentsOf, isUndefined, neverShape, type Place, type Session } from "./session.ts";
import type { ShapeReader } from "./shapes.ts";
import { patternOf } from "./templates.ts";
import type { Written } from "./written.ts";

export function readObject(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape {
  const serialized = place.direction === "encode" && readToJson(reader, type, written, place);
  return serialized || readFields(reader, type, written, place);
}

function readFields(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape {
  const { session } = reader;
  const keyOrder = written?.parts?.[0]?.members?.map(({ type: key }) =>
    key.isStringLiteral() ? key.value : "",
  );
  const members = propertiesOf(session, type, keyOrder ?? []);
  const refusal = refuse(session, type, members, place);
  if (refusal) return refusal;
  const data = members.filter((member) => isData(session, member));
  const properties = data.flatMap((member) => readMember(reader, member, written, place) ?? []);
  const rest = readIndex(reader, type, written, place);
  const name = nameOf(session, type);
  // The type checker wants a property that the decoder does not give.
  const given = new Set(
    properties.filter((each) => !each.hidden || each.default?.applied).map((each) => each.name),
  );
  const nominal = members.some(
    (each) => !given.has(each.name) && !(each.flags & ts.SymbolFlags.Optional),
  );
  return {
    kind: "object",
    properties,
    ...(rest && { rest }),
    ...(name && { name }),
    ...(nominal && { nominal }),
  };
}

/** `Page<User>` is `UserPage`, and `Partial<User>` is `PartialUser`. */
function nameOf(session: Session, type: ts.Type, depth = 2): string | undefined {
  const symbol = type.aliasSymbol ?? (type.symbol as ts.Symbol | undefined);
  if (!symbol || symbol.name.startsWith("__") || symbol.name === "default") return undefined;
  const [argument] = type.aliasTypeArguments ?? (type as ts.TypeReference).typeArguments ?? [];
  const inner =
    argument && depth > 1 && !argument.isTypeParameter()
      ? nameOf(session, argument, depth - 1)
      : undefined;
  if (!symbol.declarations?.some((each) => session.isStandard(each)))
    return (inner ?? "") + symbol.name;
  return inner && symbol.name + inner;
}

function readToJson(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Shape | undefined {
  const { checker } = reader.session;
  const method = checker.getPropertyOfType(type, "toJSON");
  const signatures = method ? checker.getTypeOfSymbol(method).getCallSignatures() : [];
  const signature = signatures.find((each) => each.parameters.length === 0) ?? signatures[0];
  if (!signature) return undefined;
  const declaration = signature.getDeclaration();
  reader.resolution.check(declaration);
  const returned = signature.getReturnType();
  const inner = reader.session.within(place, "", declaration);
  const json =
    returned === type
      ? readFields(reader, type, written, inner)
      : reader.read(returned, reader.written.of(declaration.type, written?.bindings), inner);
  const name = nameOf(reader.session, type);
  return { kind: "serialized", json, ...(name && { name }) };
}

/** Refuses a type whose values would not survive the trip. */
function refuse(
  session: Session,
  type: ts.Type,
  members: readonly ts.Symbol[],
  place: Place,
): Shape | undefined {
  const { path } = place;
  const unsupported = (what: string): Shape =>
    session.fail("unsupported-type", place, { path, what });
  if (type.getCallSignatures().length + type.getConstructSignatures().length > 0)
    return unsupported("a function");
  const declarations = members.flatMap((member) => declarationsOf(session, member));
  const isStandardCode = (each: ts.Declaration): boolean =>
    session.isStandard(each) && ts.isFunctionLike(each);
  const isOpaque =
    declarations.some(isStandardCode) ||
    members.some(
      (each) =>
        (isSymbolKey(each) && /iterator/i.test(each.name)) ||
        (each.name === "then" && each.flags & ts.SymbolFlags.Method),
    );
  const shown = (): string => session.checker.typeToString(type);
  if (isOpaque) return unsupported(`of the type \`${shown()}\``);
  if (
    declarations.some(
      (each) => session.isStandard(each) && ts.getNameOfDeclaration(each)?.getText() === "stack",
    )
  ) {
    return unsupported("an Error, with its stack");
  }
  const inClass = declarations.filter((each) => ts.isClassLike(ownerOf(each)));
  if (place.direction === "encode") {
    const isEmpty = inClass.length > 0 && !members.some((member) => isData(session, member));
    return isEmpty
      ? unsupported(`a \`${shown()}\`, with no public data and no \`toJSON\``)
      : undefined;
  }
  const what =
    (members.some((member) => isMethod(session, member)) && "methods") ||
    (inClass.some(ts.isAccessor) && "accessors") ||
    (inClass.some((each) => decoratorsOf(each).length + decoratorsOf(ownerOf(each)).length > 0) &&
      "decorators") ||
    (inClass.some(isPrivate) && "private state");
  return what ? session.fail("class-input", place, { path, name: shown(), what }) : undefined;
}

/** A class's method, in either syntax. A function anywhere else is an error when it is read. */
function isMethod(session: Session, member: ts.Symbol): boolean {
  if (!declarationsOf(session, member).some((each) => ts.isClassLike(ownerOf(each)))) return false;
  const type = session.checker.getNonNullableType(session.checker.getTypeOfSymbol(member));
  return type.getCallSignatures().length > 0;
}

function isData(session: Session, member: ts.Symbol): boolean {
  const declarations = declarationsOf(session, member);
  const isWriteOnly = declarations.length > 0 && declarations.every(ts.isSetAccessor);
  if (isWriteOnly || isPhantom(member, false) || declarations.some(isPrivate)) return false;
  return !isMethod(session, member);
}

function readMember(
  reader: ShapeReader,
  member: ts.Symbol,
  written: Written | undefined,
  place: Place,
): Property | undefined {
  const { session } = reader;
  const own = declarationsOf(session, member);
  const overridden = own.flatMap((each) => overriddenBy(session, each, member.name));
  const type = session.checker.getTypeOfSymbol(member);
  const inner = session.within(place, `.${member.name}`, own[0]);
  // `a?: never` says that the key is absent.
  if (
    constituentsOf(type).every(isUndefined) &&
    (member.flags & ts.SymbolFlags.Optional || constituentsOf(type).length > 0)
  )
    return undefined;
  const [first] = own;
  return readProperty(reader, inner, {
    name: member.name,
    type,
    optional: (member.flags & ts.SymbolFlags.Optional) !== 0,
    declarations: own,
    overridden,
    written: own.length > 0 ? reader.written.ofValue(own, written?.bindings) : written?.parts?.[1],
    transformed: isMapped(member),
    excluded: [...overridden, ...own].some(isExcluded),
    patch: isMadeOptional(member),
    initializer: first && ts.isPropertyDeclaration(first) ? first.initializer : undefined,
  });
}

function readIndex(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
  place: Place,
): Entries | undefined {
  const { session } = reader;
  const infos = session.checker
    .getIndexInfosOfType(type)
    .filter(
      (info) =>
        !(info.keyType.flags & ts.TypeFlags.ESSymbolLike) &&
        !(info.type.flags & ts.TypeFlags.Never),
    );
  const info = infos.find((each) => each.keyType.flags & ts.TypeFlags.String) ?? infos[0];
  if (!info) return undefined;
  if (infos.some((other) => other.type !== info.type)) {
    session.fail("mixed-index-signatures", place, { path: place.path });
    return undefined;
  }
  const { declaration, keyType } = info;
  if (declaration) reader.resolution.check(declaration);
  const nodes = [declaration?.parameters[0]?.type, declaration?.type];
  const [keyWritten, valueWritten] = declaration
    ? nodes.map((node) => reader.written.of(node, written?.bindings))
    : (written?.parts ?? []);
  const inner = session.within(place, "[]", declaration);
  const value = reader.read(info.type, valueWritten, inner, (member) => !isUndefined(member));
  if (value === neverShape || holdsHidden(value)) return undefined;
  const patterns = infos.map((each) => patternOf(each.keyType) ?? "^").sort();
  if (!patterns.includes("^"))
    return { key: { kind: "string", pattern: [patterns.join("|")] }, value };
  const isTagged =
    place.direction === "decode" &&
    keyType.flags & (ts.TypeFlags.String | ts.TypeFlags.Intersection);
  return { key: isTagged ? reader.read(keyType, keyWritten, inner) : { kind: "string" }, value };
}
