// Works out the types of a codec from those of its parts. Each ends as a plain object or tuple
// type, which a user's declaration files can spell without naming anything here.
import type { Decoder, Encoder } from "./codec.ts";

type Side = "value" | "accept" | "wire";

/** What a decoder gives, what an encoder accepts, or the JSON of either. */
export type TypeOf<Codec, Of extends Side> = Codec extends { readonly types?: infer Types }
  ? Of extends "accept"
    ? NonNullable<Types> extends { readonly accept: (value: infer Value) => void }
      ? Value
      : never
    : NonNullable<Types>[Of & keyof NonNullable<Types>]
  : never;

type Marked<Presence> = { readonly presence: Presence };

type Flat<T> = T extends unknown ? { [Key in keyof T]: T[Key] } : never;

type Properties<Fields, Of extends Side, Optional, Absent, Unset = never> = Flat<
  {
    -readonly [
      Key in keyof Fields as Fields[Key] extends Marked<Optional | Absent> ? never : Key
    ]: TypeOf<Fields[Key], Of>;
  } & {
    -readonly [Key in keyof Fields as Fields[Key] extends Marked<Optional> ? Key : never]?:
      TypeOf<Fields[Key], Of> | Unset;
  }
>;

type Items<Codecs, Of extends Side, Unset = never> = Codecs extends readonly [
  infer First,
  ...infer Others,
]
  ? First extends Marked<"rest">
    ? [...TypeOf<First, Of>[], ...Items<Others, Of, Unset>]
    : First extends Marked<"optional">
      ? [(TypeOf<First, Of> | Unset)?, ...Items<Others, Of, Unset>]
      : [TypeOf<First, Of>, ...Items<Others, Of, Unset>]
  : [];

export type DecodedObject<Fields> = Properties<Fields, "value", "optional" | "hidden", never>;

export type SentObject<Fields> = Properties<
  Fields,
  "wire",
  "optional" | "undefinable" | "defaulted",
  "hidden" | "fixed",
  undefined
>;

export type AcceptedObject<Fields> = Properties<Fields, "accept", "optional", "hidden", undefined>;

export type EncodedObject<Fields> = Properties<Fields, "wire", "optional", "hidden">;

export type DecodedTuple<Codecs extends readonly Decoder[]> = Items<Codecs, "value">;

export type AcceptedTuple<Codecs extends readonly Encoder[]> = Readonly<
  Items<Codecs, "accept", undefined>
>;

export type WireTuple<Codecs> = Items<Codecs, "wire">;
