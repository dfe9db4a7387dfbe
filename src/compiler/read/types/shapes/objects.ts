import type { Entries, Property, Shape } from "../../../model/shape.ts";
import { constituentsOf, isUndefined } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { isComputed, isMadeOptional, isMapped } from "../mapped.ts";
import {
  declarationsOf,
  hiddenOwnerOf,
  isExcluded,
  overriddenBy,
  propertiesOf,
} from "../members.ts";
import { neverShape, type Place, type Session } from "../session.ts";
import { guardOn } from "../tags/guards.ts";
import type { Written } from "../written/written.ts";
import { isData, refuseObject } from "./plain-data.ts";
import { holdsHidden, readProperty } from "./properties.ts";
import type { ShapeReader } from "./shape-reader.ts";
import { patternOf } from "./templates.ts";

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
  const refusal = refuseObject(session, type, members, place);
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
  // Without `strictNullChecks`, zod, Drizzle and their kin work out other types than with it.
  const unchecked = session.lax && members.some((member) => isComputed(session, member));
  return {
    kind: "object",
    properties,
    ...(rest && { rest }),
    ...(name && { name }),
    ...((nominal || unchecked) && { nominal: true }),
    ...(unchecked && { unchecked }),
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
      : reader.read(returned, reader.written.ofResult(declaration, written?.bindings), inner);
  const name = nameOf(reader.session, type);
  return { kind: "serialized", json, ...(name && { name }) };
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
  // With no type of its own, it is taken to have the one that it restates.
  const typed = own.some((each) => (each as ts.PropertySignature).type)
    ? own
    : [...overridden, ...own];
  const declared =
    own.length > 0 ? reader.written.ofValue(typed, written?.bindings) : written?.parts?.[1];
  return readProperty(reader, inner, {
    name: member.name,
    type,
    optional: (member.flags & ts.SymbolFlags.Optional) !== 0,
    declarations: own,
    overridden,
    written: reader.written.merge([isMapped(member) ? written?.each : undefined, declared]),
    transformed: isMapped(member),
    excluded:
      [...overridden, ...own].some(isExcluded) || own.some((each) => hiddenOwnerOf(session, each)),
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
  const [keyWritten, valueWritten] = declaration
    ? [
        reader.written.of(declaration.parameters[0]?.type, written?.bindings),
        reader.written.merge([
          reader.written.of(declaration.type, written?.bindings),
          reader.written.make({ aliases: guardOn(declaration) ? [declaration] : [] }),
        ]),
      ]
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
