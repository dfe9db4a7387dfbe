import type { Reading } from "./decoders/reading.ts";
import type { Writing } from "./encoders/writing.ts";
import type { Json } from "./json.ts";

/** Turns the JSON `Wire` that a caller sent into the `Value` that a method takes. */
export interface Decoder<Value = unknown, Wire = unknown> {
  /** Only for the type checker. */
  readonly types?: { readonly value: Value; readonly wire: Wire };
  /** Gives the value, or `misfit`. `room` is how many more levels it may nest. */
  read(input: unknown, pass: Reading, room: number): unknown;
  /** What it takes, in words: "an integer (at least 1)". */
  expected(): string;
}

/** Projects a method's `Value` onto its declared type, as the JSON `Wire`. */
export interface Encoder<Value = never, Wire = unknown> {
  /** Only for the type checker. */
  readonly types?: { readonly accept: (value: Value) => void; readonly wire: Wire };
  /** Gives JSON, or `misfit`. `room` is how many more levels it may nest. */
  write(value: unknown, pass: Writing, room: number): unknown;
  /** Whether the value is of its kind, without looking inside. */
  takes(value: unknown): boolean;
  expected(): string;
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

export type Literal = Extract<Json, string | number | boolean>;

/** Generated code gives a function, so that a tool's codecs are not even built until it is called. */
export type Deferred<Fields> = Fields | (() => Fields);
