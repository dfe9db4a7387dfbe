import { visibleProperties } from "../../../model/shape-queries.ts";
import type { ObjectShape, Shape } from "../../../model/shape.ts";
import type { ParameterSource } from "../reader.ts";
import type { ShapeReader } from "../shapes/shape-reader.ts";
import { readParameter } from "./parameters.ts";

/** The protocol's forms are flat: text, numbers, switches and choices. */
export function readForm(reader: ShapeReader, parameter: ParameterSource): ObjectShape {
  const { shape, name, span } = readParameter(reader, parameter);
  if (shape.kind !== "object" || shape.rest) {
    if (shape.kind !== "never") reader.session.fail("invalid-form", span, { path: name });
    return { kind: "object", properties: [] };
  }
  for (const field of visibleProperties(shape)) {
    if (!isControl(field.shape))
      reader.session.fail("invalid-form", field.span, { path: `${name}.${field.name}` });
  }
  return shape;
}

function isControl(shape: Shape): boolean {
  if (shape.kind === "array" || shape.kind === "set") return isChoice(shape.item);
  if (shape.kind === "literal")
    return isChoice(shape) || shape.values.every((value) => typeof value === "boolean");
  return ["string", "number", "boolean", "builtin", "never"].includes(shape.kind);
}

function isChoice(shape: Shape): boolean {
  return shape.kind === "literal" && shape.values.every((value) => typeof value === "string");
}
