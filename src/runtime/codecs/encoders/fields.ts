import type { Encoder } from "../codec.ts";
import { misfit } from "../misfit.ts";
import { isAlreadyJson, isScalar } from "./scalars.ts";
import { Slot } from "./wrappers.ts";
import type { Writing } from "./writing.ts";

export type Fields = Readonly<Record<string, Encoder>>;

type Data = Record<string, unknown>;

/** A declared property that leaves. */
export interface Field {
  readonly key: string;
  readonly encoder: Encoder;
  readonly optional: boolean;
  /** Every object inherits something under this key, such as `constructor`. */
  readonly inherited: boolean;
}

export interface Layout {
  readonly fields: readonly Field[];
  readonly hidden: readonly string[];
  /** Each field is required, and a scalar. */
  readonly isRow: boolean;
}

export function layoutOf(declared: Fields): Layout {
  const fields: Field[] = [];
  const hidden: string[] = [];
  for (const key of Object.keys(declared)) {
    const encoder = declared[key]!;
    const optional = encoder instanceof Slot;
    const inherited = key in Object.prototype;
    if (optional && encoder.presence === "hidden") hidden.push(key);
    else fields.push({ key, encoder: optional ? encoder.inner : encoder, optional, inherited });
  }
  const isRow = fields.every((each) => !each.optional && !each.inherited && isScalar(each.encoder));
  return { fields, hidden, isRow };
}

export function valueOf({ key, inherited }: Field, value: Data): unknown {
  return inherited && !Object.hasOwn(value, key) ? undefined : value[key];
}

/** Databases give `null` for an optional. */
export function isUnset({ optional, encoder }: Field, held: unknown): boolean {
  return optional && (held === undefined || (held === null && !encoder.takes(null)));
}

/**
 * Projects a row that has just these keys, in this order, at half the cost of going by name; or
 * gives `undefined`. It is the copy that is checked, since the row may change, or have getters.
 * The copy keeps symbol keys, so it is fit only to be serialized.
 */
export function copyRow(fields: readonly Field[], row: Data, pass: Writing): Data | undefined {
  let at = 0;
  // The getter of a key that is not declared must not run.
  for (const key in row) if (at === fields.length || fields[at++]!.key !== key) return undefined;
  const copy = Object.assign({}, row);
  at = 0;
  for (const key in copy) {
    const field = fields[at++];
    if (!field || field.key !== key) return undefined;
    if (isAlreadyJson(field.encoder, copy[key])) continue;
    const json = field.encoder.write(copy[key], pass, 0);
    if (json === misfit) return undefined;
    if (json !== copy[key]) copy[key] = json;
  }
  if (at < fields.length) return undefined;
  pass.kept += at;
  return copy;
}
