// The protocol's `requestedSchema`: a flat form. It has its own subset of JSON Schema, with
// `default` and with titled choices. The reader has refused whatever it cannot show.
import { builtins } from "../../runtime/codecs/builtins.ts";
import type { JsonObject } from "../../runtime/codecs/json.ts";
import { rulesOf } from "../model/shape-calls.ts";
import { isRequired, notesOf, visibleProperties } from "../model/shape-queries.ts";
import type { ObjectShape, Property, Shape } from "../model/shape.ts";

const shownRules = new Set([
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
]);
const shownFormats = new Set(["email", "uri", "date", "date-time"]);

export function formSchema(shape: ObjectShape): JsonObject {
  const fields = visibleProperties(shape);
  return {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.name, fieldSchema(field)])),
    required: fields.filter(isRequired).map((field) => field.name),
  };
}

function fieldSchema(field: Property): JsonObject {
  const { shape } = field;
  const { title, default: fallback, ...notes } = notesOf(field);
  const description = notes.description ?? (shape.kind === "builtin" && builtins[shape.type].text);
  return {
    ...controlOf(shape),
    ...(title && { title }),
    ...(description && { description }),
    ...Object.fromEntries(rulesOf(shape).filter(([name]) => shownRules.has(name))),
    ...(fallback && { default: fallback.value }),
  };
}

function controlOf(shape: Shape, inList = false): JsonObject {
  switch (shape.kind) {
    case "number":
      return { type: shape.integer ? "integer" : "number" };
    case "string":
    case "builtin": {
      const format = shape.kind === "string" ? shape.format?.[0] : builtins[shape.type].format;
      return { type: "string", ...(format && shownFormats.has(format) && { format }) };
    }
    case "literal": {
      const { values, labels } = shape;
      if (typeof values[0] === "boolean") return { type: "boolean" };
      if (!labels) return { type: "string", enum: values };
      const choices = values.map((value) => ({ const: value, title: labels.get(value) ?? value }));
      return inList ? { anyOf: choices } : { type: "string", oneOf: choices };
    }
    case "array":
    case "set":
      return { type: "array", items: controlOf(shape.item, true) };
    default:
      return { type: shape.kind };
  }
}
