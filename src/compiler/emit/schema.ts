// JSON Schemas in the subset that every host takes, and that both drafts read alike. They may allow
// more than the type does: the codecs enforce the rest.
import { builtins } from "../../runtime/codecs/builtins.ts";
import type { Json, JsonObject } from "../../runtime/codecs/json.ts";
import { type Facts, membersOf } from "../model/manifest.ts";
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
import type {
  ListShape,
  LiteralShape,
  Notes,
  ObjectShape,
  Property,
  Shape,
  TupleShape,
} from "../model/shape.ts";
import { describe } from "./schema-description.ts";
import { factsOf, keyFacts, positionsOf, withFacts } from "./schema-facts.ts";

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
  return withFacts({ type: "object", properties: {}, required: [], ...schema }, factsOf(schema));
}

function extended(schema: JsonObject, keywords: JsonObject, facts?: Facts): JsonObject {
  return withFacts({ ...schema, ...keywords }, { ...factsOf(schema), ...facts });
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
  readonly #isInput: boolean;
  readonly #survey: Survey;
  readonly #bodies = new Map<object, JsonObject>();
  readonly #definitions = new Map<string, Shape>();

  constructor(root: Shape, direction: Direction) {
    this.#direction = direction;
    this.#isInput = direction === "decode";
    this.#survey = new Survey().add(root);
  }

  finish(schema: JsonObject): JsonObject {
    const definitions: [string, Json][] = [];
    // Writing one may add others, which the loop then reaches.
    for (const [name, shape] of this.#definitions) definitions.push([name, this.inline(shape)]);
    if (definitions.length === 0) return schema;
    return extended(schema, { $defs: Object.fromEntries(definitions) });
  }

  use(written: Shape, notes: Notes = written): JsonObject {
    const shape = resolve(written);
    if (shape.kind === "serialized" && !this.#survey.isRecursive(shape)) {
      return this.use(shape.json, { ...shape.json, ...notes });
    }
    const body = this.#bodies.getOrInsertComputed(identityOf(shape), () => this.#body(shape));
    const description = describe(shape, notes, this.#direction);
    const fallback = this.#isInput ? notes.default && { default: notes.default.value } : undefined;
    return description ? extended(body, { description }, fallback) : body;
  }

  inline(written: Shape): JsonObject {
    const shape = resolve(written);
    switch (shape.kind) {
      case "any":
      case "never":
        return {};
      case "undefined":
        return { type: "null" };
      case "number":
        return this.#ruled({ type: shape.integer && this.#isInput ? "integer" : "number" }, shape);
      case "literal":
        return literalSchema(shape);
      case "builtin": {
        const { name, format } = builtins[shape.type];
        const schema = { type: "string", ...(this.#isInput && format && { format }) };
        return withFacts(schema, { encodes: format ?? name });
      }
      case "array":
      case "set":
      case "tuple":
        return this.#list(shape);
      case "map": {
        const schema = { type: "object", additionalProperties: this.use(shape.value) };
        return withFacts(schema, keyFacts(shape));
      }
      case "object":
        return this.#object(shape);
      case "union":
        return anyOf(shape.members.map((member) => this.use(member)));
      case "serialized":
        return this.inline(shape.json);
      default:
        return this.#ruled({ type: shape.kind }, shape);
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

  #list(shape: ListShape | TupleShape): JsonObject {
    const children = childrenOf(shape).map((item) => this.use(item));
    const items = anyOf(children);
    const schema = this.#ruled({ type: "array", items }, withImpliedRules(shape));
    if (shape.kind !== "tuple") return schema;
    const indices = new Map(membersOf(items).map((it, index) => [JSON.stringify(it), index]));
    const choices = children.map((child) =>
      membersOf(child).map((member) => indices.get(JSON.stringify(member)) ?? 0),
    );
    return withFacts(schema, { positions: positionsOf(shape, choices) });
  }

  #object(shape: ObjectShape): JsonObject {
    const visible = visibleProperties(shape);
    const properties = visible.map((property): [string, Json] => {
      const notes = notesOf(property);
      const schema = this.use(property.shape, notes);
      const header = this.#isInput && notes.header?.name;
      return [property.name, header ? extended(schema, { "x-mcp-header": header }) : schema];
    });
    const required = visible.filter((each) =>
      this.#isInput ? isRequired(each) : each.presence === "required",
    );
    const schema = {
      type: "object",
      ...((visible.length > 0 || !shape.rest) && { properties: Object.fromEntries(properties) }),
      ...(required.length > 0 && { required: required.map((property) => property.name) }),
      ...(shape.rest && { additionalProperties: this.use(shape.rest.value) }),
    };
    return shape.rest ? withFacts(schema, keyFacts(shape.rest)) : schema;
  }

  /** Without `allOf`, a schema has room for one pattern, one format and one `multipleOf`. */
  #ruled(schema: JsonObject, shape: Shape): JsonObject {
    const rules = this.#isInput ? rulesOf(shape) : [];
    const first = rules.map(([name, value]) => [name, Array.isArray(value) ? value[0] : value]);
    const several = rules.filter(([, value]) => Array.isArray(value) && value.length > 1);
    return withFacts({ ...schema, ...Object.fromEntries(first) }, Object.fromEntries(several));
  }
}

function withImpliedRules(shape: ListShape | TupleShape): Shape {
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
  const booleans = values.filter((value) => typeof value === "boolean");
  const type = numbers.every(Number.isInteger) ? "integer" : "number";
  return anyOf([
    ...(strings.length > 0 ? [{ type: "string", enum: strings }] : []),
    ...(numbers.length > 0 ? [withFacts({ type }, { enum: numbers })] : []),
    ...(booleans.length === 1 ? [withFacts({ type: "boolean" }, { enum: booleans })] : []),
    ...(booleans.length === 2 ? [{ type: "boolean" }] : []),
  ]);
}

function anyOf(schemas: readonly JsonObject[]): JsonObject {
  if (schemas.length <= 1) return schemas[0] ?? {};
  const flat = schemas.flatMap(membersOf);
  const distinct = [...new Map(flat.map((schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length === 1 ? distinct[0]! : { anyOf: distinct };
}
