import { isDeepStrictEqual } from "node:util";
import { outlineOf, type Schema } from "./branches.ts";
import { describeEdit } from "./change.ts";

export interface ConstraintChange {
  readonly message: string;
  /** Some value that fitted no longer does. */
  readonly narrows: boolean;
  /** Some value that did not fit now does. */
  readonly widens: boolean;
}

type Keywords = Readonly<Record<string, unknown>>;

const structure = /^(\$defs|type|enum|properties|required|additionalProperties|keys|items)$/;
const annotation = /^(title|description|deprecated|examples|default|typeWords)$/;

export function compareConstraints(old: Schema, current: Schema): ConstraintChange[] {
  const before: Keywords = { ...old, positions: outlineOf(old) };
  const after: Keywords = { ...current, positions: outlineOf(current) };
  const changes = [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((key) => !structure.test(key) && !annotation.test(key))
    .filter((key) => !isDeepStrictEqual(before[key], after[key]))
    .map((key) => ({
      message: describeEdit(key, before[key], after[key]),
      narrows: !implies(key, before[key], after[key]),
      widens: !implies(key, after[key], before[key]),
    }));
  if (old.type === current.type) return changes;
  const narrows = current.type === "integer";
  const message = describeEdit("type", old.type, current.type);
  return [{ message, narrows, widens: !narrows }, ...changes];
}

/** Whether whatever meets the keyword at `given` also meets it at `wanted`. */
function implies(keyword: string, given: unknown, wanted: unknown): boolean {
  if (wanted === undefined || wanted === given) return true;
  if (Array.isArray(wanted)) return wanted.every((each) => implies(keyword, given, each));
  if (Array.isArray(given)) return given.some((each) => implies(keyword, each, wanted));
  if (typeof given !== "number" || typeof wanted !== "number") return false;
  if (keyword === "multipleOf") return Number.isInteger(given / wanted);
  return /min/i.test(keyword) ? given >= wanted : given <= wanted;
}
