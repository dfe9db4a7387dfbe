// Prints the types that `tsc` would infer for a codec. It cannot infer those of a recursive one.
import { notesOf, resolve } from "../model/shape-queries.ts";
import type { BuiltinShape, ObjectShape, Property, Shape } from "../model/shape.ts";
import { key, literal } from "./printer.ts";

/** A decoder turns `sent` into `decoded`; an encoder, `accepted` into `encoded`. */
export type Side = "sent" | "decoded" | "accepted" | "encoded";

interface Names {
  json(): string;
  /** The name of a shape's own printed type, if it has one. */
  named(shape: Shape): string | undefined;
}

export function printType(shape: Shape, side: Side, names: Names): string {
  const of = (inner: Shape): string =>
    names.named(resolve(inner)) ?? printType(resolve(inner), side, names);
  const element = (inner: Shape, unset = ""): string => `(${of(inner)}${unset})`;
  const isJson = side === "sent" || side === "encoded";
  const readonly = side === "sent" || side === "accepted" ? "readonly " : "";
  const collection = side === "accepted" ? "Readonly" : "";
  if (shape.nominal && side === "decoded") return "never";
  if (shape.unchecked && side === "accepted") return "unknown";
  switch (shape.kind) {
    case "any":
      return side === "encoded" ? names.json() : "unknown";
    case "undefined":
      return isJson ? "null" : side === "accepted" ? "undefined | void" : "undefined";
    case "literal":
      return shape.values.map(literal).join(" | ");
    case "builtin":
      return isJson ? "string" : builtinType(shape, side);
    case "set":
    case "array":
      if (shape.kind === "set" && !isJson) return `${collection}Set<${of(shape.item)}>`;
      return `${readonly}${element(shape.item)}[]`;
    case "tuple": {
      const unset = side === "accepted" ? " | undefined" : "";
      const positions = [
        ...shape.items.map((item, at) =>
          at < shape.required ? of(item) : `${element(item, unset)}?`,
        ),
        ...(shape.rest ? [`...${element(shape.rest)}[]`] : []),
        ...shape.last.map(of),
      ];
      return `${readonly}[${positions.join(", ")}]`;
    }
    case "map":
      if (isJson) return `{ [key: string]: ${of(shape.value)} }`;
      return `${collection}Map<${side === "decoded" ? of(shape.key) : "string"}, ${of(shape.value)}>`;
    case "object":
      return objectType(shape, side, of);
    case "union":
      return shape.members.map(of).join(" | ");
    case "serialized":
      return isJson ? of(shape.json) : `{ toJSON(...key: never[]): ${of(shape.json)} }`;
    case "reference":
      return of(shape);
    default:
      return shape.kind;
  }
}

function builtinType({ type }: BuiltinShape, side: Side): string {
  const decoded = side === "decoded";
  if (type === "bytes") return decoded ? "Uint8Array<ArrayBuffer>" : "Uint8Array";
  if (type === "date" && !decoded) return 'Pick<Date, "toISOString">';
  if (type === "buffer" && !decoded) return "Uint8Array";
  const names: Partial<Record<typeof type, string>> = {
    bigint: "bigint",
    date: "Date",
    url: "URL",
  };
  return names[type] ?? (decoded ? "never" : "object");
}

function objectType(shape: ObjectShape, side: Side, of: (inner: Shape) => string): string {
  const fields = shape.properties.flatMap((property) => fieldType(property, side, of) ?? []);
  const declared = `{ ${fields.join("; ")} }`;
  if (!shape.rest) return declared;
  const isRecord = shape.properties.length === 0;
  if (side === "accepted") return isRecord ? "object" : declared;
  const rest = `{ [key: string]: ${isRecord || side === "decoded" ? of(shape.rest.value) : "unknown"} }`;
  return isRecord ? rest : `${declared} & ${rest}`;
}

function fieldType(property: Property, side: Side, of: (inner: Shape) => string) {
  const filled = notesOf(property).default?.applied && (side === "sent" || side === "decoded");
  if (property.hidden && side !== "decoded") return undefined;
  if (property.hidden && !filled) return `${key(property.name)}?: never`;
  const [name, type] = [key(property.name), of(property.shape)];
  if (side === "sent" && filled) return `${name}?: ${type} | undefined`;
  if (filled || property.presence === "required") return `${name}: ${type}`;
  if (side === "decoded" && property.presence === "undefinable")
    return `${name}: ${type} | undefined`;
  return `${name}?: ${type}${side === "sent" || side === "accepted" ? " | undefined" : ""}`;
}
