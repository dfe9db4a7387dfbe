// A schema as a flat list of alternatives, and which alternative of another schema answers to each.
import { choicesOf, formOf } from "../project/facts.ts";

/** The part of JSON Schema that mcpgen advertises. */
export interface Schema {
  readonly [keyword: string]: unknown;
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, Schema>>;
  readonly anyOf?: readonly Schema[];
  readonly type?: string;
  readonly enum?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema;
  readonly items?: Schema;
  readonly description?: string;
}

export type Literal = string | number | boolean;

export interface Alternatives {
  readonly literals: readonly Literal[];
  readonly branches: readonly Schema[];
}

export function alternativesOf(schema: Schema, root: Schema): Alternatives {
  const literals: Literal[] = [];
  const branches: Schema[] = [];
  const found = new Map([[schema, choicesOf(schema)]]);
  for (const [each, choices] of found) {
    const members = each.$ref ? [targetOf(each, resolve(each.$ref, root))] : each.anyOf;
    const listed = each.enum ?? choicesIn(each, choices);
    if (members) for (const member of members) found.set(member, choicesOf(member) ?? choices);
    else if (listed?.length) literals.push(...listed);
    else branches.push(each);
  }
  return { literals, branches };
}

/** Those of `choices` that the compiler would have written as this very schema. */
function choicesIn(schema: Schema, choices: readonly Literal[] = []): Literal[] {
  const listed = choices.filter((choice) => typeof choice === kindOf(schema));
  const isWhole = listed.every(Number.isInteger);
  return isWhole === (schema.type === "integer") ? listed : [];
}

const describedTargets = new WeakMap<Schema, Schema>();

/** A definition's form is told at each reference. One copy each, so that a cycle still ends. */
function targetOf(reference: Schema, definition: Schema): Schema {
  return describedTargets.getOrInsertComputed(reference, () => {
    const described = { ...definition, description: reference.description ?? "" };
    return formOf(described) ? described : definition;
  });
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
      `format:${String(schema["format"])}`,
    ]);
  return -traits(a).symmetricDifference(traits(b)).size;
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
