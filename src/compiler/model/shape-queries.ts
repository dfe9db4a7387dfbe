import type { Notes, ObjectShape, Property, ReferenceShape, Shape } from "./shape.ts";

export function resolve(shape: Shape): Exclude<Shape, ReferenceShape> {
  return shape.kind === "reference" ? resolve(shape.definition.shape) : shape;
}

/** The branches of a union at any depth, or the shape itself. */
export function branchesOf(shape: Shape): Shape[] {
  const resolved = resolve(shape);
  return resolved.kind === "union" ? resolved.members.flatMap(branchesOf) : [resolved];
}

/** The shapes directly inside one. A reference has none. */
export function childrenOf(shape: Shape): readonly Shape[] {
  switch (shape.kind) {
    case "array":
    case "set":
      return [shape.item];
    case "tuple":
      return [...shape.items, ...(shape.rest ? [shape.rest] : []), ...shape.last];
    case "object": {
      const fields = shape.properties.map((property) => property.shape);
      return shape.rest ? [...fields, shape.rest.key, shape.rest.value] : fields;
    }
    case "map":
      return [shape.key, shape.value];
    case "union":
      return shape.members;
    case "serialized":
      return [shape.json];
    default:
      return [];
  }
}

/** What a shape shares with each copy of it that differs only in its notes. */
export function identityOf(shape: Shape): object {
  if (shape.kind === "object") return shape.properties;
  if (shape.kind === "union") return shape.members;
  return shape.kind === "literal" ? shape.values : shape;
}

/** The properties that are on the wire. */
export function visibleProperties(shape: ObjectShape): Property[] {
  return shape.properties.filter((property) => !property.hidden);
}

/** Whether a caller must send it. */
export function isRequired(property: Property): boolean {
  return property.presence === "required" && !notesOf(property).default?.applied;
}

/** A property's own notes, over those of its type. */
export function notesOf(property: Property): Notes {
  // The reader has already decided whether the type's default holds here.
  const { default: _, ...inherited } = property.shape;
  return { ...inherited, ...property };
}

/** A string in a method. A union of strings is not one: it is a union. */
export function isText(shape: Shape): boolean {
  if (shape.kind !== "literal") return shape.kind === "string";
  return shape.values.length === 1 && typeof shape.values[0] === "string";
}

export function isBytes(shape: Shape): boolean {
  return shape.kind === "builtin" && (shape.type === "bytes" || shape.type === "buffer");
}

/** Always a JSON object on the wire, and no union. */
export function isObject(shape: Shape): boolean {
  const resolved = resolve(shape);
  if (resolved.kind === "serialized") return isObject(resolved.json);
  return resolved.kind === "object" || resolved.kind === "map";
}

/** A JSON array on the wire, unless it is null. */
export function isList(shape: Shape): boolean {
  const kinds = branchesOf(shape).map((branch) => branch.kind);
  const lists = kinds.filter((kind) => kind === "array" || kind === "set" || kind === "tuple");
  return lists.length > 0 && lists.length === kinds.filter((kind) => kind !== "null").length;
}

/** The literals among a shape's values, as text, for completion. */
export function literalsOf(shape: Shape): string[] {
  return branchesOf(shape).flatMap((branch) =>
    branch.kind === "literal" ? branch.values.map(String) : [],
  );
}
