import { isDeepStrictEqual } from "node:util";
import { formOf } from "../project/facts.ts";
import type { Schema } from "./branches.ts";
import { describeEdit } from "./change.ts";

export interface ConstraintChange {
  readonly message: string;
  /** Some value that fitted no longer does. */
  readonly narrows: boolean;
  /** Some value that did not fit now does. */
  readonly widens: boolean;
}

const structure = /^(\$defs|type|enum|properties|required|additionalProperties|items)$/;
const annotation = /^(title|description|deprecated|examples)$/;

export function compareConstraints(old: Schema, current: Schema): ConstraintChange[] {
  const before: Schema = { ...old, form: formOf(old) };
  const after: Schema = { ...current, form: formOf(current) };
  const changes = [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((key) => !structure.test(key) && !annotation.test(key))
    .filter((key) => !isDeepStrictEqual(before[key], after[key]))
    .map((key) => ({
      message: describeEdit(key, before[key], after[key]),
      narrows: !implies(key, before[key], after[key]),
      widens: !implies(key, after[key], before[key]),
    }));
  if (before.type === after.type) return changes;
  const narrows = after.type === "integer";
  const message = describeEdit("type", before.type, after.type);
  return [{ message, narrows, widens: !narrows }, ...changes];
}

/** Whether whatever meets the keyword at `given` also meets it at `wanted`. */
function implies(keyword: string, given: unknown, wanted: unknown): boolean {
  if (wanted === undefined) return true;
  if (typeof given !== "number" || typeof wanted !== "number") return false;
  if (keyword === "multipleOf") return Number.isInteger(given / wanted);
  return /min/i.test(keyword) ? given >= wanted : given <= wanted;
}
