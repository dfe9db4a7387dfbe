import { nearest } from "../../../../runtime/codecs/nearest.ts";
import { didYouMean } from "../../../diagnostics/catalog.ts";
import { branchesOf, resolve } from "../../../model/shape-queries.ts";
import type { ObjectShape, Property, Shape } from "../../../model/shape.ts";
import { constituentsOf, isUndefined, nameSpanOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import type { Arguments, FieldDescription, ParameterSource } from "../reader.ts";
import { neverShape, type Session } from "../session.ts";
import { readProperty } from "../shapes/properties.ts";
import type { ShapeReader } from "../shapes/shape-reader.ts";
import { defaultOf } from "../tags/defaults.ts";
import { refuseStrayGuards } from "../tags/guards.ts";
import type { Bindings } from "../written/written.ts";
import { checkHeaders } from "./headers.ts";
import { checkValidators } from "./validators.ts";

export function readArguments(
  reader: ShapeReader,
  parameters: readonly ParameterSource[],
): Arguments {
  const { session } = reader;
  const properties = parameters.map((parameter) => readParameter(reader, parameter));
  const [only, second] = properties;
  const flat = only && !second && isPlainObject(only, parameters[0]!.type) ? only.shape : undefined;
  const shape: ObjectShape = flat?.kind === "object" ? flat : { kind: "object", properties };
  for (const { name, span, hidden } of shape.properties) {
    if (!hidden && !/^[\w.-]{1,64}$/.test(name))
      session.fail("invalid-argument-name", span, { name });
  }
  checkHeaders(session, shape);
  return { shape, flattened: shape === flat };
}

function isPlainObject({ shape, hidden }: Property, type: ts.Type): boolean {
  if (hidden || shape.kind !== "object" || shape.rest) return false;
  return constituentsOf(type).every(
    (member) => isUndefined(member) || !(member.symbol?.flags & ts.SymbolFlags.Class),
  );
}

/** What the type parameters of a class's bases stand for. */
export function bindingsOf(
  reader: ShapeReader,
  owner: ts.ClassLikeDeclaration | undefined,
): Bindings | undefined {
  return (
    owner?.heritageClauses &&
    reader.written.ofSymbol(reader.session.checker.getTypeAtLocation(owner).symbol)?.bindings
  );
}

export function readParameter(reader: ShapeReader, parameter: ParameterSource): Property {
  const { name, declaration, type, description, fields = [] } = parameter;
  const failed: Property = {
    name,
    shape: neverShape,
    presence: "required",
    span: nameSpanOf(declaration),
  };
  const property = reader.root(
    () =>
      readProperty(
        reader,
        { direction: "decode", path: name, node: declaration },
        {
          name,
          type,
          optional:
            declaration.questionToken !== undefined || declaration.initializer !== undefined,
          declarations: [declaration],
          docs: parameter.docs,
          written: reader.written.ofValue([declaration], bindingsOf(reader, parameter.owner)),
          initializer: declaration.initializer,
        },
      ),
    failed,
  );
  if (property.shape.kind !== "never") checkValidators(reader.session, parameter);
  const described = fields.reduce(
    (shape, field) =>
      describeField(shape, field.path, field.description) ??
      unknownField(reader.session, name, shape, field),
    withBindingDefaults(reader.session, property.shape, declaration.name),
  );
  const descriptions = [description, property.description].filter(Boolean);
  return {
    ...property,
    shape: described,
    ...(description && { description: [...new Set(descriptions)].join(" ") }),
  };
}

/** `{ limit = 10 }: Options` has JavaScript apply the default, so the schema only describes it. */
function withBindingDefaults(session: Session, shape: Shape, pattern: ts.BindingName): Shape {
  if (shape.kind !== "object" || !ts.isObjectBindingPattern(pattern)) return shape;
  for (const element of pattern.elements) refuseStrayGuards(session, element);
  const elements = pattern.elements.filter((element) => element.initializer);
  if (elements.length === 0) return shape;
  const properties = shape.properties.map((property) => {
    const element = elements.find(
      (each) => ((each.propertyName ?? each.name) as ts.Identifier).text === property.name,
    );
    if (!element || property.presence === "required" || property.default?.applied) return property;
    const place = { direction: "decode", path: property.name, node: element } as const;
    const fallback = defaultOf(session, place, property.shape, [], {
      initializer: element.initializer,
    });
    return fallback ? { ...property, default: fallback } : property;
  });
  return { ...shape, properties };
}

/** A copy of the shape in which that field has the description, if it has such a field. */
function describeField(
  written: Shape,
  path: readonly string[],
  description: string,
): Shape | undefined {
  const shape = resolve(written);
  if (shape.kind === "never") return shape;
  if (shape.kind === "array" || shape.kind === "set") {
    const item = describeField(shape.item, path, description);
    return item && { ...shape, item };
  }
  if (shape.kind === "union") {
    const members = shape.members.map((member) => describeField(member, path, description));
    return members.some(Boolean)
      ? { ...shape, members: members.map((each, at) => each ?? shape.members[at]!) }
      : undefined;
  }
  if (shape.kind !== "object") return undefined;
  const [name, ...deeper] = path;
  const index = shape.properties.findIndex(
    (property) => property.name === name?.replace(/\[\]$/, ""),
  );
  const property = shape.properties[index];
  const inner =
    property &&
    (deeper.length > 0 ? describeField(property.shape, deeper, description) : property.shape);
  if (!property || !inner) return undefined;
  const described = {
    ...property,
    shape: inner,
    ...(deeper.length === 0 && description && { description }),
  };
  return { ...shape, properties: shape.properties.with(index, described) };
}

function unknownField(
  session: Session,
  name: string,
  shape: Shape,
  { path, span }: FieldDescription,
): Shape {
  const names = branchesOf(shape).flatMap((branch) =>
    branch.kind === "object" ? branch.properties.map((each) => each.name) : [],
  );
  const guess = path.length === 1 ? nearest(path[0]!, names) : undefined;
  session.fail("unknown-field", span, { path: [name, ...path].join("."), hint: didYouMean(guess) });
  return shape;
}
