// A description says what the schema leaves unsaid, and repeats what some hosts drop from it.
import { builtins } from "../../runtime/codecs/builtins.ts";
import { describeRules } from "../../runtime/codecs/wording.ts";
import type { Direction } from "../model/shape-calls.ts";
import { resolve } from "../model/shape-queries.ts";
import type { Entries, LiteralShape, Notes, Shape, TupleShape } from "../model/shape.ts";

export function describe(shape: Shape, notes: Notes, direction: Direction): string | undefined {
  const isInput = direction === "decode";
  const facts = [
    ...factsOf(shape, isInput),
    ...(isInput && notes.default ? [`default ${JSON.stringify(notes.default.value)}`] : []),
    ...(notes.examples ?? []).map((example) => `example: ${example}`),
  ].join("; ");
  if (!notes.description) return facts.replace(/^./, (first) => first.toUpperCase()) || undefined;
  return facts ? `${notes.description} (${facts})` : notes.description;
}

function factsOf(shape: Shape, isInput: boolean): string[] {
  switch (shape.kind) {
    case "number":
    case "string":
    case "array":
      return isInput ? describeRules(shape) : [];
    case "set":
      return isInput ? describeRules({ ...shape, uniqueItems: true }) : [];
    case "tuple":
      return [`in order: ${positionsOf(shape)}`, ...(isInput ? describeRules(shape) : [])];
    case "literal":
      return choicesOf(shape);
    case "builtin":
      return [builtins[shape.type].text];
    case "map":
      return isInput ? keysOf(shape) : [];
    case "object":
      return isInput && shape.rest ? keysOf(shape.rest) : [];
    default:
      return [];
  }
}

/** The schema's `enum` lists strings. It cannot list other values, nor say what any means. */
function choicesOf({ values, labels }: LiteralShape): string[] {
  const allStrings = values.every((value) => typeof value === "string");
  const listed = allStrings ? values.filter((value) => labels?.has(value)) : values;
  const choices = listed.map((value) => {
    const label = labels?.get(value)?.replace(/\.$/, "");
    return JSON.stringify(value) + (label ? ` = ${label}` : "");
  });
  if (allStrings) return choices;
  return [`${values.length === 1 ? "always" : "one of"} ${choices.join(", ")}`];
}

function keysOf({ key }: Entries): string[] {
  const rules = key.kind === "string" ? describeRules(key).join(", ") : summaryOf(key);
  return rules ? [`keys: ${rules}`] : [];
}

function positionsOf({ items, required, rest, last, labels }: TupleShape): string {
  const positions = [...items, ...(rest ? [rest] : []), ...last].map((shape, index) => {
    const text = (labels[index] ? `${labels[index]}: ` : "") + summaryOf(shape);
    if (rest && index === items.length) return `...${text}`;
    return index >= required && index < items.length ? `${text}?` : text;
  });
  return `[${positions.join(", ")}]`;
}

function summaryOf(written: Shape): string {
  const shape = resolve(written);
  if (shape.kind === "literal") return shape.values.map((each) => JSON.stringify(each)).join(" | ");
  if (shape.kind === "union") return [...new Set(shape.members.map(summaryOf))].join(" | ");
  if (shape.kind === "serialized") return summaryOf(shape.json);
  if (shape.kind === "number" && shape.integer) return "integer";
  const words = {
    builtin: "string",
    map: "object",
    set: "array",
    tuple: "array",
    undefined: "null",
  };
  return words[shape.kind as keyof typeof words] ?? shape.kind;
}
