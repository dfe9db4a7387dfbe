// The words for values and their rules, shared by refusals and by the descriptions in schemas.
import type { Literal } from "./codec.ts";

type Several<T> = T | readonly T[];

export interface NumberRules {
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  readonly multipleOf?: Several<number>;
}

export interface StringRules {
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: Several<string>;
  readonly format?: Several<string>;
}

export interface ListRules {
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly uniqueItems?: true;
}

export function all<T extends string | number>(values: Several<T> | undefined): readonly T[] {
  return values === undefined ? [] : typeof values === "object" ? values : [values];
}

/** Such as `["1 to 10", "a multiple of 2"]`. */
export function describeRules(rules: NumberRules & StringRules & ListRules): string[] {
  return [
    range(rules.minimum, rules.maximum),
    rules.exclusiveMinimum !== undefined && `more than ${rules.exclusiveMinimum}`,
    rules.exclusiveMaximum !== undefined && `less than ${rules.exclusiveMaximum}`,
    ...all(rules.multipleOf).map((step) => `a multiple of ${step}`),
    range(rules.minLength, rules.maxLength, "character"),
    ...all(rules.format).map((format) => `format ${format}`),
    ...all(rules.pattern).map((pattern) => `matching /${pattern}/`),
    range(rules.minItems, rules.maxItems, "item"),
    rules.uniqueItems && "no duplicates",
  ].filter((phrase) => typeof phrase === "string");
}

function range(least?: number, most?: number, unit?: string): string | undefined {
  const counted = (count: number): string => (unit ? plural(count, unit) : String(count));
  if (most === undefined) return least === undefined ? undefined : `at least ${counted(least)}`;
  if (least === undefined) return `at most ${counted(most)}`;
  return least === most ? `exactly ${counted(most)}` : `${least} to ${counted(most)}`;
}

function plural(count: number, unit: string): string {
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

export function withRules(noun: string, rules: NumberRules & StringRules & ListRules): string {
  const phrases = describeRules(rules);
  return phrases.length > 0 ? `${noun} (${phrases.join(", ")})` : noun;
}

const longestList = 30;

export function listOf(words: readonly string[], separator = ", "): string {
  const more = words.length - longestList;
  return words.slice(0, longestList).join(separator) + (more > 0 ? ` and ${more} more` : "");
}

export function describeChoices(values: readonly Literal[]): string {
  const list = listOf(values.map((value) => JSON.stringify(value)));
  return values.length === 1 ? list : `one of ${list}`;
}

export function describeEither(members: readonly { expected(): string }[]): string {
  return listOf([...new Set(members.map((member) => member.expected()))], " or ") || "nothing";
}

/** Says what a value is, and gives none of it away. */
export function describeKind(value: unknown): string {
  if (value === undefined) return "nothing";
  if (value === null) return "null";
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  if (Array.isArray(value)) return `an array of ${plural(value.length, "item")}`;
  if (value instanceof Date && Number.isNaN(value.getTime())) return "an invalid Date";
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  return tag === "Object" ? "an object" : `an instance of ${tag}`;
}

const longestQuote = 60;

/** Quotes what a caller sent, briefly. */
export function describeInput(input: unknown): string {
  if (typeof input === "number" || typeof input === "boolean") return String(input);
  if (typeof input !== "string") return describeKind(input);
  if (input.length <= longestQuote) return JSON.stringify(input);
  const start = JSON.stringify(input.slice(0, longestQuote));
  return `${start}… (${plural(countCharacters(input), "character")})`;
}

/** JSON Schema counts code points, where `length` counts an emoji as two. */
export function countCharacters(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; count++) {
    index += text.codePointAt(index)! > 0xffff ? 2 : 1;
  }
  return count;
}

export function formatPath(steps: readonly (string | number)[]): string {
  const parts = steps.map((step, index) => {
    if (typeof step === "number") return `[${step}]`;
    if (!/^[\p{L}_$][\p{L}\d_$-]{0,63}$/u.test(step)) return `[${describeInput(step)}]`;
    return index === 0 ? step : `.${step}`;
  });
  return parts.join("");
}
