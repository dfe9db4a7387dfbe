// A schema as a flat list of alternatives, and which alternative of another schema answers to each.
import type { Position } from "../../compiler/model/manifest.ts";

/** The part of JSON Schema that mcpgen advertises, and the facts of `exact.ts`. */
export interface Schema {
  readonly [keyword: string]: unknown;
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, Schema>>;
  readonly anyOf?: readonly Schema[];
  readonly type?: string;
  readonly enum?: readonly Literal[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema;
  readonly items?: Schema;
  readonly description?: string;
  readonly positions?: readonly Position[];
  readonly keys?: Schema;
}

export type Literal = string | number | boolean;

export interface Alternatives {
  readonly literals: readonly Literal[];
  readonly branches: readonly Schema[];
}

export function alternativesOf(schema: Schema, root: Schema): Alternatives {
  const literals: Literal[] = [];
  const branches: Schema[] = [];
  const found = new Set([schema]);
  for (const each of found) {
    const members = each.$ref ? [resolve(each.$ref, root)] : each.anyOf;
    if (members) for (const member of members) found.add(member);
    else if (each.enum) literals.push(...each.enum);
    else branches.push(each);
  }
  return { literals, branches };
}

function resolve(reference: string, root: Schema): Schema {
  if (reference === "#") return root;
  const name = decodeURIComponent(reference.slice("#/$defs/".length));
  return root.$defs?.[name] ?? {};
}

export function kindOf({ type = "any" }: Schema): string {
  return type === "integer" ? "number" : type;
}

/** Gives a function that finds the one of `candidates` most like a branch, if any is of its kind. */
export function matcher(
  candidates: readonly Schema[],
  { inUnion }: { inUnion: boolean },
): (branch: Schema) => Schema | undefined {
  const identical = new Map(candidates.map((candidate) => [JSON.stringify(candidate), candidate]));
  const tagged = Map.groupBy(candidates, tagOf);
  return (branch) => {
    const twin = identical.get(JSON.stringify(branch));
    if (twin) return twin;
    const tag = tagOf(branch);
    return ((tag && tagged.get(tag)) || candidates)
      .filter((candidate) => kindOf(candidate) === kindOf(branch))
      .filter((candidate) => !inUnion || !excludes(candidate, branch))
      .toSorted((a, b) => likeness(b, branch) - likeness(a, branch))[0];
  };
}

/** An object's discriminant, such as `kind "circle"`, or an empty string. */
function tagOf({ properties = {} }: Schema): string {
  const [name, field] = Object.entries(properties).find(([, it]) => it.enum?.length === 1) ?? [];
  return field ? `${name} ${JSON.stringify(field.enum?.[0])}` : "";
}

/** True where a field's literals show that no value fits both. */
function excludes(a: Schema, b: Schema): boolean {
  return Object.entries(a.properties ?? {}).some(([name, field]) => {
    const others = fieldOf(b, name)?.enum;
    return field.enum && others && new Set(field.enum).isDisjointFrom(new Set(others));
  });
}

function likeness(a: Schema, b: Schema): number {
  const traits = (schema: Schema): Set<string> =>
    new Set([
      ...Object.keys(schema.properties ?? {}),
      `items:${schema.items?.type}`,
      `form:${JSON.stringify([schema["format"], schema["encodes"], outlineOf(schema)])}`,
    ]);
  return -traits(a).symmetricDifference(traits(b)).size;
}

/** A tuple's positions without their types, such as `[0, 1?, ...2]`. */
export function outlineOf({ positions }: Schema): string | undefined {
  const places = positions?.map(
    ({ rest, optional }, index) => `${rest ? "..." : ""}${index}${optional ? "?" : ""}`,
  );
  return places && `[${places.join(", ")}]`;
}

export function fieldOf({ properties = {} }: Schema, name: string): Schema | undefined {
  return Object.hasOwn(properties, name) ? properties[name] : undefined;
}

export function describeBranch(branch: Schema): string {
  const { type, properties = {} } = branch;
  if (type === undefined) return "any value";
  if (type === "null") return "null";
  if (type !== "object") return `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
  const detail = tagOf(branch) || Object.keys(properties).join(", ");
  return detail ? `an object with ${detail}` : "an object";
}
