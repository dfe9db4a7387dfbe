import type { Json } from "./json.ts";

/** Turns the JSON `Wire` that a caller sent into the `Value` that a method takes. */
export interface Decoder<Value = unknown, Wire = unknown> {
  readonly types?: { readonly value: Value; readonly wire: Wire };
}

/** Projects a method's `Value` onto its declared type, as the JSON `Wire`. */
export interface Encoder<Value = never, Wire = Json> {
  readonly types?: { readonly accept: (value: Value) => void; readonly wire: Wire };
}

export interface Problem {
  /** Such as `filter.tags[2]`; empty at the root. */
  readonly path: string;
  /** Never holds any part of the value, so it is safe to print for a secret. */
  readonly expected: string;
  readonly received: string;
}

export type Checked<Value> =
  | { readonly ok: true; readonly value: Value }
  | { readonly ok: false; readonly problems: readonly Problem[] };
