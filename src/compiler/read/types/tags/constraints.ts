import { builtins } from "../../../../runtime/codecs/builtins.ts";
import { nearest } from "../../../../runtime/codecs/nearest.ts";
import { stringFormats } from "../../../../runtime/codecs/string-formats.ts";
import { describeRules } from "../../../../runtime/codecs/wording.ts";
import { didYouMean } from "../../../diagnostics/catalog.ts";
import type { Shape } from "../../../model/shape.ts";
import type { Tag } from "../../comments/docs.ts";
import { type Comment, neverShape, type Place, type Session } from "../session.ts";
import { tryValue } from "./trial.ts";

type Value = number | string | true;

interface Rule {
  readonly target: "a number" | "a string" | "an array";
  readonly takes: "no value" | "a number" | "a number above 0" | "a whole number" | "text";
  /** Joins two values of the tag, both of which must hold. */
  readonly join: (known: never, added: never) => unknown;
}

const both = (known: readonly Value[] = [], added: Value): Value[] => [
  ...new Set([...known, added]),
];
const larger = (known = -Infinity, added: number): number => Math.max(known, added);
const smaller = (known = Infinity, added: number): number => Math.min(known, added);

const rules = new Map<string, Rule>([
  ["integer", { target: "a number", takes: "no value", join: () => true }],
  ["minimum", { target: "a number", takes: "a number", join: larger }],
  ["maximum", { target: "a number", takes: "a number", join: smaller }],
  ["exclusiveMinimum", { target: "a number", takes: "a number", join: larger }],
  ["exclusiveMaximum", { target: "a number", takes: "a number", join: smaller }],
  ["multipleOf", { target: "a number", takes: "a number above 0", join: both }],
  ["minLength", { target: "a string", takes: "a whole number", join: larger }],
  ["maxLength", { target: "a string", takes: "a whole number", join: smaller }],
  ["pattern", { target: "a string", takes: "text", join: both }],
  ["format", { target: "a string", takes: "text", join: both }],
  ["minItems", { target: "an array", takes: "a whole number", join: larger }],
  ["maxItems", { target: "an array", takes: "a whole number", join: smaller }],
  ["uniqueItems", { target: "an array", takes: "no value", join: () => true }],
]);

const targets: Partial<Record<Shape["kind"], Rule["target"]>> = {
  number: "a number",
  string: "a string",
  array: "an array",
  set: "an array",
  tuple: "an array",
};

export function isConstraint({ name }: Tag): boolean {
  return rules.has(name);
}

/**
 * Adds the constraints in a declaration's comment to a shape.
 * @param isStrict - Whether a tag that cannot apply is an error, rather than passed over.
 */
export function constrain(
  session: Session,
  shape: Shape,
  { node, docs }: Comment,
  place: Place,
  isStrict: boolean,
): Shape {
  const tags = docs.tags.filter(isConstraint);
  if (tags.length === 0 || shape.kind === "never") return shape;
  const constrained = tags.reduce<Shape>((current, tag) => {
    const value = valueOf(session, tag, session.isOwn(node));
    if (value === undefined) return current;
    const misplaced = (): void => {
      const { target } = rules.get(tag.name)!;
      if (isStrict)
        session.fail("misplaced-constraint", tag.span, { tag: tag.name, target, path: place.path });
    };
    const next = apply(current, tag.name, value, (check) =>
      session.defer(() => check() || misplaced()),
    );
    if (!next) misplaced();
    else if (isStrict && isImpossible(next)) {
      const described =
        next.kind === "literal"
          ? `@${tag.name} ${tag.value}`
          : describeRules(next as object).join(", ");
      session.fail("impossible-constraints", tag.span, { path: place.path, rules: described });
      return neverShape;
    }
    return next ?? current;
  }, shape);
  // A result is not held to constraints, though its tags must make sense.
  return place.direction === "decode" ? constrained : shape;
}

/** Gives nothing where the tag cannot apply. In a union it applies to each branch that it can. */
function apply(
  shape: Shape,
  name: string,
  value: Value,
  later: (applies: () => boolean) => void,
): Shape | undefined {
  const rule = rules.get(name)!;
  const { name: _, ...unnamed } = shape;
  switch (shape.kind) {
    case "never":
      return shape;
    case "union": {
      const members = shape.members.map((member) => apply(member, name, value, later));
      if (!members.some(Boolean)) return undefined;
      return {
        ...unnamed,
        kind: "union",
        members: members.map((each, at) => each ?? shape.members[at]!),
      };
    }
    case "reference": {
      // The type is still being read, so it is constrained when it is first looked at.
      const target = shape.definition;
      let known: Shape | undefined;
      const constrained = (): Shape | undefined =>
        target.shape === neverShape
          ? neverShape
          : (known ??= apply(target.shape, name, value, later));
      later(() => constrained() !== undefined);
      return {
        ...shape,
        definition: {
          get shape() {
            return constrained() ?? target.shape;
          },
        },
      };
    }
    case "literal": {
      const kind = rule.target === "a number" ? "number" : rule.target === "a string" && "string";
      if (!kind || !shape.values.some((each) => typeof each === kind)) return undefined;
      const test = apply({ kind }, name, value, later)!;
      const values = shape.values.filter(
        (each) => typeof each !== kind || tryValue(test, each) === undefined,
      );
      return values.length === shape.values.length ? shape : ({ ...unnamed, values } as Shape);
    }
    case "builtin": {
      // A duration has no format in a schema, since it may be negative or have a fraction.
      const implied = shape.type === "duration" ? "duration" : builtins[shape.type].format;
      return name === "format" && implied === value ? shape : undefined;
    }
    default: {
      if (targets[shape.kind] !== rule.target) return undefined;
      const known = (shape as unknown as Record<string, never>)[name];
      return { ...unnamed, [name]: rule.join(known as never, value as never) } as Shape;
    }
  }
}

function isImpossible(shape: Shape): boolean {
  if (shape.kind === "literal") return shape.values.length === 0;
  if (shape.kind === "union") return shape.members.some(isImpossible);
  if (shape.kind === "string") return (shape.minLength ?? 0) > (shape.maxLength ?? Infinity);
  if (shape.kind !== "number")
    return "minItems" in shape && shape.minItems! > (shape.maxItems ?? Infinity);
  const {
    minimum = -Infinity,
    maximum = Infinity,
    exclusiveMinimum = -Infinity,
    exclusiveMaximum = Infinity,
  } = shape;
  return (
    minimum > maximum ||
    minimum >= exclusiveMaximum ||
    exclusiveMinimum >= Math.min(maximum, exclusiveMaximum)
  );
}

/** A library's tag may follow another tool's rules, and the user cannot mend it: it is passed over. */
function valueOf(session: Session, { name, value, span }: Tag, isOwn: boolean): Value | undefined {
  const fail: Session["fail"] = (...problem) => (isOwn ? session.fail(...problem) : neverShape);
  const { takes } = rules.get(name)!;
  const parsed = parse(takes, value);
  if (parsed === undefined) {
    fail("invalid-constraint", span, { tag: name, expected: takes, value });
  } else if (name === "format" && !Object.hasOwn(stringFormats, value)) {
    const formats = Object.keys(stringFormats);
    fail("unknown-format", span, {
      format: value,
      formats: formats.join(", "),
      hint: didYouMean(nearest(value, formats)),
    });
  } else if (name === "pattern" && patternProblem(value)) {
    fail("invalid-pattern", span, { reason: patternProblem(value)! });
  } else return parsed;
  return undefined;
}

function parse(takes: Rule["takes"], text: string): Value | undefined {
  if (takes === "no value") return text === "" || text === "true" ? true : undefined;
  if (takes === "text") return text || undefined;
  const number = text === "" ? NaN : Number(text.replaceAll(/(?<=\d)_(?=\d)/g, ""));
  if (takes === "a whole number")
    return Number.isSafeInteger(number) && number >= 0 ? number : undefined;
  return Number.isFinite(number) && (takes === "a number" || number > 0) ? number : undefined;
}

function patternProblem(source: string): string | undefined {
  if (/^\/\^.*\/[a-z]*$|^\/.*\$\/[a-z]*$/.test(source))
    return "its slashes would be matched as text";
  try {
    RegExp(source, "u");
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/^.*: /s, "").toLowerCase();
  }
}
