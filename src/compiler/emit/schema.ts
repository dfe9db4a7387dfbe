// JSON Schemas in the subset that every host takes, and that both drafts read alike. They may allow
// more than the type does: the codecs enforce the rest.
import { builtins } from "../../runtime/codecs/builtins.ts";
import type { Json, JsonObject } from "../../runtime/codecs/json.ts";
import { type Direction, rulesOf } from "../model/shape-calls.ts";
import {
  childrenOf,
  identityOf,
  isObject,
  isRequired,
  notesOf,
  resolve,
  visibleProperties,
} from "../model/shape-queries.ts";
import { Survey } from "../model/shape-survey.ts";
import type { LiteralShape, Notes, ObjectShape, Property, Shape } from "../model/shape.ts";
import { describe } from "./schema-description.ts";

export function inputSchema(shape: ObjectShape): JsonObject {
  const writer = new SchemaWriter(shape, "decode");
  return writer.finish(asRoot(writer.inline(shape)));
}

/** The schema of one input value, such as a variable's. */
export function valueSchema(property: Property): JsonObject {
  const writer = new SchemaWriter(property.shape, "decode");
  return writer.finish(writer.use(property.shape, notesOf(property)));
}

export function outputSchema(shape: Shape): JsonObject {
  const writer = new SchemaWriter(shape, "encode");
  if (isObject(shape)) return writer.finish(asRoot(writer.inline(shape)));
  const properties = { result: writer.use(shape) };
  return writer.finish({ type: "object", properties, required: ["result"] });
}

export function usesHeaders(shape: Shape, seen = new Set<object>()): boolean {
  if (shape.kind !== "object" || seen.has(identityOf(shape))) return false;
  seen.add(identityOf(shape));
  return visibleProperties(shape).some(
    (each) => notesOf(each).header || usesHeaders(each.shape, seen),
  );
}

function asRoot(schema: JsonObject): JsonObject {
  return { type: "object", properties: {}, required: [], ...schema };
}

/** A type that one schema uses twice goes into `$defs` once it is longer than this. */
const longestRepeated = 1000;

/** So does one that nests deeper than this, which would overflow the formatter's stack. */
const tallestInlined = 60;

const heights = new WeakMap<object, number>();

function heightOf(json: Json): number {
  if (typeof json !== "object" || json === null) return 0;
  return heights.getOrInsertComputed(json, () =>
    Object.values(json).reduce(
      (most: number, inner: Json) => Math.max(most, heightOf(inner) + 1),
      1,
    ),
  );
}

class SchemaWriter {
  readonly #direction: Direction;
  readonly #survey: Survey;
  readonly #bodies = new Map<object, JsonObject>();
  readonly #definitions = new Map<string, Shape>();

  constructor(root: Shape, direction: Direction) {
    this.#direction = direction;
    this.#survey = new Survey().add(root);
  }

  finish(schema: JsonObject): JsonObject {
    const definitions: [string, Json][] = [];
    // Writing one may add others, which the loop then reaches.
    for (const [name, shape] of this.#definitions) definitions.push([name, this.inline(shape)]);
    return definitions.length > 0 ? { ...schema, $defs: Object.fromEntries(definitions) } : schema;
  }

  use(written: Shape, notes: Notes = written): JsonObject {
    const shape = resolve(written);
    if (shape.kind === "serialized" && !this.#survey.isRecursive(shape)) {
      return this.use(shape.json, { ...shape.json, ...notes });
    }
    const body = this.#bodies.getOrInsertComputed(identityOf(shape), () => this.#body(shape));
    const description = describe(shape, notes, this.#direction);
    return description ? { ...body, description } : body;
  }

  inline(written: Shape): JsonObject {
    const shape = resolve(written);
    switch (shape.kind) {
      case "any":
      case "never":
        return {};
      case "undefined":
        return { type: "null" };
      case "number": {
        const type = shape.integer && this.#direction === "decode" ? "integer" : "number";
        return { type, ...this.#rules(shape) };
      }
      case "literal":
        return literalSchema(shape);
      case "builtin": {
        const format = this.#direction === "decode" && builtins[shape.type].format;
        return { type: "string", ...(format && { format }) };
      }
      case "array":
      case "set":
      case "tuple": {
        const items = anyOf(childrenOf(shape).map((item) => this.use(item)));
        return { type: "array", items, ...this.#rules(withImpliedRules(shape)) };
      }
      case "map":
        return { type: "object", additionalProperties: this.use(shape.value) };
      case "object":
        return this.#object(shape);
      case "union":
        return anyOf(shape.members.map((member) => this.use(member)));
      case "serialized":
        return this.inline(shape.json);
      default:
        return { type: shape.kind, ...this.#rules(shape) };
    }
  }

  #body(shape: Shape): JsonObject {
    if (this.#survey.isRecursive(shape)) return this.#define(shape);
    const schema = this.inline(shape);
    const repeats = this.#survey.isShared(shape) && JSON.stringify(schema).length > longestRepeated;
    return repeats || heightOf(schema) > tallestInlined ? this.#define(shape) : schema;
  }

  #define(shape: Shape): JsonObject {
    const stem = shape.name?.replaceAll(/[^A-Za-z\d]/g, "") || "Type";
    let name = stem;
    for (let count = 2; this.#definitions.has(name); count++) name = stem + count;
    this.#definitions.set(name, shape);
    return { $ref: `#/$defs/${name}` };
  }

  #object(shape: ObjectShape): JsonObject {
    const isInput = this.#direction === "decode";
    const visible = visibleProperties(shape);
    const properties = visible.map((property): [string, Json] => {
      const notes = notesOf(property);
      const header = isInput && notes.header && { "x-mcp-header": notes.header.name };
      return [property.name, { ...this.use(property.shape, notes), ...header }];
    });
    const required = visible.filter((each) =>
      isInput ? isRequired(each) : each.presence === "required",
    );
    return {
      type: "object",
      ...((visible.length > 0 || !shape.rest) && { properties: Object.fromEntries(properties) }),
      ...(required.length > 0 && { required: required.map((property) => property.name) }),
      ...(shape.rest && { additionalProperties: this.use(shape.rest.value) }),
    };
  }

  /** Without `allOf`, a schema has room for one pattern, one format and one `multipleOf`. */
  #rules(shape: Shape): JsonObject {
    const rules = this.#direction === "decode" ? rulesOf(shape) : [];
    return Object.fromEntries(
      rules.map(([name, value]) => [name, Array.isArray(value) ? value[0] : value]),
    );
  }
}

function withImpliedRules(shape: Extract<Shape, { kind: "array" | "set" | "tuple" }>): Shape {
  if (shape.kind !== "tuple") {
    if (shape.item.kind === "never") return { ...shape, maxItems: 0 };
    return shape.kind === "set" ? { ...shape, uniqueItems: true } : shape;
  }
  const minItems = Math.max(shape.minItems ?? 0, shape.required + shape.last.length);
  const maxItems = Math.min(shape.maxItems ?? Infinity, shape.rest ? Infinity : shape.items.length);
  return { ...shape, ...(minItems > 0 && { minItems }), ...(maxItems < Infinity && { maxItems }) };
}

function literalSchema({ values }: LiteralShape): JsonObject {
  const strings = values.filter((value) => typeof value === "string");
  const numbers = values.filter((value) => typeof value === "number");
  return anyOf([
    ...(strings.length > 0 ? [{ type: "string", enum: strings }] : []),
    ...(numbers.length > 0
      ? [{ type: numbers.every(Number.isInteger) ? "integer" : "number" }]
      : []),
    ...(strings.length + numbers.length < values.length ? [{ type: "boolean" }] : []),
  ]);
}

function anyOf(schemas: readonly JsonObject[]): JsonObject {
  if (schemas.length <= 1) return schemas[0] ?? {};
  const flat = schemas.flatMap((schema) =>
    Object.keys(schema).join() === "anyOf" ? (schema["anyOf"] as JsonObject[]) : [schema],
  );
  const distinct = [...new Map(flat.map((schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length === 1 ? distinct[0]! : { anyOf: distinct };
}
