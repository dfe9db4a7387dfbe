import type { Decoder } from "../codec.ts";
import { misfit } from "../misfit.ts";
import type { Reading } from "./reading.ts";
import { type Presence, Slot } from "./slot.ts";

export type Fields = Readonly<Record<string, Decoder>>;

/** A declared property of an object. */
export interface Field {
  readonly key: string;
  readonly decoder: Decoder;
  /** The same without its slot, for a value that was sent. */
  readonly inner: Decoder;
  readonly presence: Presence | "required";
  /** No caller may send it. */
  readonly hidden: boolean;
  /** Every object inherits something under this key, such as `constructor`. */
  readonly inherited: boolean;
}

export function listFields(declared: Fields): Field[] {
  return Object.keys(declared).map((key) => {
    const decoder = declared[key]!;
    const slot = decoder instanceof Slot ? (decoder as Slot) : undefined;
    return {
      key,
      decoder,
      inner: slot ? slot.inner : decoder,
      presence: slot ? slot.presence : "required",
      hidden: isHidden(decoder),
      inherited: key in Object.prototype,
    };
  });
}

export function isHidden(decoder: Decoder): boolean {
  return decoder instanceof Slot && (decoder.presence === "hidden" || decoder.presence === "fixed");
}

/** Reads what was sent for a field, which is `undefined` where nothing was. */
export function readField(field: Field, sent: unknown, pass: Reading, room: number): unknown {
  const { key, decoder } = field;
  if (field.presence === "required") {
    if (sent === undefined) return pass.refuse(decoder, sent, key);
  } else if (sent === null && pass.repairs && decoder.read(null, pass.exact, room) === misfit) {
    return pass.child(key, decoder, undefined, room);
  }
  return pass.child(key, decoder, sent, room);
}

/** Whether the method is to see the key, even with this value. */
export function keepsKey(field: Field, value: unknown): boolean {
  return value !== undefined || field.presence === "undefinable";
}

/** Whether the field is absent, with nothing to be filled in for it. */
export function isLeftOut({ key, presence }: Field, input: object): boolean {
  return (presence === "optional" || presence === "hidden") && !(key in input);
}
