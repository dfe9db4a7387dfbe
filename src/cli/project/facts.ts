// The schemas that hosts take cannot say everything, so the compiler puts the rest in descriptions:
// `Own words (fact; fact)`, or the facts alone. This reads them back. A person's words can look the
// same, so a fact counts only in the compiler's exact form, at the end, on a schema that fits it.
import { builtins } from "../../runtime/codecs/builtins.ts";
import { describeRules } from "../../runtime/codecs/wording.ts";
import type { Schema } from "../diff/branches.ts";

const builtinTexts = Object.values(builtins).map(({ text }) => text);

const quoted = String.raw`"(?:[^"\\]|\\.)*"`;
const scalar = String.raw`-?\d[\d.e+-]*|true|false`;
const choice = `(?:${scalar}|${quoted})`;
const laterFacts = String.raw`(?:; (?:default |example: |at (?:least|most) |exactly |\d+ to |no dup).*)?`;

/** Each takes a whole list of facts, and gives the first. A member's label may be any text. */
const grammars = {
  choices: leading(`(?:one of|always) ${choice}(?:, ${choice})*(?: = .*)?`),
  array: leading(String.raw`in order: \[(?:${quoted}|[^"\]])*\]`),
  string: leading(builtinTexts.map((text) => RegExp.escape(text)).join("|")),
  object: leading("keys: .*?"),
};

function leading(fact: string): RegExp {
  return new RegExp(`^(${fact})${laterFacts}$`, "s");
}

/** Each way to read a description as ending in such a fact. The last is the likeliest. */
function readings(description: string, grammar: RegExp): string[] {
  const lists = /^\p{Ll}/u.test(description)
    ? []
    : [description, description.replace(/^./, (first) => first.toLowerCase())];
  if (description.endsWith(")")) {
    for (const { index } of description.matchAll(/ \(/g)) {
      lists.push(description.slice(index + 2, -1));
    }
  }
  return [...new Set(lists)].flatMap((list) => grammar.exec(list)?.[1] ?? []);
}

/** The members of a numeric enum, or of a union of numbers or booleans. */
export function choicesOf({ description = "" }: Schema): (number | boolean)[] | undefined {
  const list = readings(description, grammars.choices).at(-1);
  const words = list?.match(new RegExp(`(?<=^one of |^always |, )(${scalar})(?= = |, |; |$)`, "g"));
  return words?.map((word) => (/^[tf]/.test(word) ? word === "true" : Number(word)));
}

/** A tuple's positions, a map's keys, or what a string stands for, such as a date. */
export function formOf({ description = "", type }: Schema): string | undefined {
  if (type !== "array" && type !== "string" && type !== "object") return undefined;
  const fact = readings(description, grammars[type]).at(-1);
  if (type !== "array") return fact;
  const labels = new RegExp(String.raw`(${quoted})|^in order: |[\p{ID_Continue}$]+: `, "gu");
  return fact?.replaceAll(labels, "$1");
}

/** The default, as JSON. */
export function defaultOf({ description = "" }: Schema): string | undefined {
  const fact = String.raw`(?:^Default|(?: \(|; )default) (${choice}|null|\[.*\]|\{.*\})`;
  return new RegExp(String.raw`${fact}(?:; example: .*|\))?$`, "s").exec(description)?.[1];
}

/** True where a person's words are so like a fact that they could hide a change of type. */
export function mayHideChange(before: Schema, after: Schema): boolean {
  const [old = "", current = ""] = [before.description, after.description];
  const [shorter, longer] = old.length < current.length ? [old, current] : [current, old];
  const repeatsChoice = [choicesOf(before), choicesOf(after)].some(
    (choices = []) => new Set(choices).size < choices.length,
  );
  return (
    repeatsChoice ||
    Object.values(grammars).some((grammar) => {
      const counts = [shorter, longer].map((text) => readings(text, grammar).length);
      // What passed for a fact on one side is, whole, the other side's own words.
      const wasOwnWords = longer.startsWith(`${shorter} (`) && Math.min(...counts) > 0;
      return wasOwnWords || Math.max(...counts) > 1;
    })
  );
}

/** Whether a person described the value, beyond what its type says. */
export function hasOwnWords(schema: Schema): boolean {
  const { description = "" } = schema;
  const openings = [...describeRules(schema as object), ...builtinTexts];
  const isFacts =
    openings.some((opening) => startsWith(description, opening)) ||
    /^(Default (["[{\d-]|true$|false$|null$)|(One of|Always) (["\d-]|true|false)|(In order|Keys|Example): |")/.test(
      description,
    );
  return description !== "" && !isFacts;
}

function startsWith(description: string, fact: string): boolean {
  return new RegExp(`^${RegExp.escape(fact)}(;|$)`, "i").test(description);
}
