// The decoders that generated code is written in.
import { builtins } from "./builtins.ts";
import type { Decoder, Deferred, Literal } from "./codec.ts";
import type { Fields } from "./decoders/fields.ts";
import { ArrayDecoder, SetDecoder, TupleDecoder } from "./decoders/lists.ts";
import { NumberDecoder } from "./decoders/numbers.ts";
import { MapDecoder, ObjectDecoder } from "./decoders/objects.ts";
import {
  anyDecoder,
  anyNumber,
  anyString,
  booleanDecoder,
  BuiltinDecoder,
  LiteralDecoder,
  nullAs,
  StringDecoder,
} from "./decoders/scalars.ts";
import { LazyDecoder, Slot } from "./decoders/slot.ts";
import { UnionDecoder } from "./decoders/union.ts";
import type { DecodedObject, DecodedTuple, SentObject, TypeOf, WireTuple } from "./inference.ts";
import type { Json } from "./json.ts";
import type { ListRules, NumberRules, StringRules } from "./wording.ts";

const anyInteger = new NumberDecoder(true);
const nullDecoder = nullAs(null);

export const string = (rules?: StringRules): Decoder<string, string> =>
  rules ? new StringDecoder(rules) : anyString;

export const number = (rules?: NumberRules): Decoder<number, number> =>
  rules ? new NumberDecoder(false, rules) : anyNumber;

export const integer = (rules?: NumberRules): Decoder<number, number> =>
  rules ? new NumberDecoder(true, rules) : anyInteger;

export const boolean = (): Decoder<boolean, boolean> => booleanDecoder;
export const nil = (): Decoder<null, null> => nullDecoder;
/** `undefined` where it cannot be left out, as in an array: `null` on the wire. */
export const absent = (): Decoder<undefined, null> => nullAs(undefined);
export const json = (): Decoder => anyDecoder;
export const never = (): Decoder<never, never> => new UnionDecoder([]);

export function oneOf<const Value extends Literal>(
  values: readonly Value[],
): Decoder<Value, Value> {
  return new LiteralDecoder(values);
}

export const bigint = (): Decoder<bigint, string> => new BuiltinDecoder(builtins.bigint);
export const date = (): Decoder<Date, string> => new BuiltinDecoder(builtins.date);
export const url = (): Decoder<URL, string> => new BuiltinDecoder(builtins.url);
export const bytes = (): Decoder<Uint8Array<ArrayBuffer>, string> =>
  new BuiltinDecoder(builtins.bytes);

/** Fits any parameter, and so names no type that a project's `lib` may lack. */
type Unnamed = Decoder<never, string>;

export const buffer = (): Unnamed => new BuiltinDecoder(builtins.buffer);
export const duration = (): Unnamed => new BuiltinDecoder(builtins.duration);
export const instant = (): Unnamed => new BuiltinDecoder(builtins.instant);
export const plainDate = (): Unnamed => new BuiltinDecoder(builtins.plainDate);
export const plainDateTime = (): Unnamed => new BuiltinDecoder(builtins.plainDateTime);
export const plainTime = (): Unnamed => new BuiltinDecoder(builtins.plainTime);
export const zonedDateTime = (): Unnamed => new BuiltinDecoder(builtins.zonedDateTime);

/** For a brand, an enum or a template literal, to which no plain value is assignable. */
export function nominal<Wire>(decoder: Decoder<unknown, Wire>): Decoder<never, Wire> {
  return decoder as Decoder<never, Wire>;
}

export function array<Value, Wire>(
  item: Decoder<Value, Wire>,
  rules?: ListRules,
): Decoder<Value[], readonly Wire[]> {
  return new ArrayDecoder(item, rules);
}

export function set<Value, Wire>(
  item: Decoder<Value, Wire>,
  rules?: ListRules,
): Decoder<Set<Value>, readonly Wire[]> {
  return new SetDecoder(item, { ...rules, uniqueItems: true });
}

export function tuple<const Items extends readonly Decoder[]>(
  items: Items,
  rules?: ListRules,
): Decoder<DecodedTuple<Items>, Readonly<WireTuple<Items>>> {
  return new TupleDecoder(items, rules);
}

export function object<Declared extends Fields>(
  fields: Deferred<Declared>,
): Decoder<DecodedObject<Declared>, SentObject<Declared>> {
  return new ObjectDecoder(fields);
}

export function record<Value, Wire>(
  value: Decoder<Value, Wire>,
  key?: Decoder,
): Decoder<{ [key: string]: Value }, { readonly [key: string]: Wire }> {
  return new ObjectDecoder({}, { value, key });
}

/** An object with an index signature beside its properties. */
export function openObject<Declared extends Fields, Value>(
  fields: Declared,
  value: Decoder<Value>,
  key?: Decoder,
): Decoder<
  DecodedObject<Declared> & { [key: string]: Value },
  SentObject<Declared> & { readonly [key: string]: unknown }
> {
  return new ObjectDecoder(fields, { value, key });
}

export function map<Value, Wire, Key = string>(
  value: Decoder<Value, Wire>,
  key?: Decoder<Key>,
): Decoder<Map<Key, Value>, { readonly [key: string]: Wire }> {
  return new MapDecoder({}, { value, key });
}

export function union<const Members extends readonly Decoder[]>(
  members: Members,
): Decoder<TypeOf<Members[number], "value">, TypeOf<Members[number], "wire">> {
  return new UnionDecoder(members);
}

export function nullable<Value, Wire>(
  decoder: Decoder<Value, Wire>,
): Decoder<Value | null, Wire | null> {
  return new UnionDecoder([decoder, nullDecoder]);
}

/** For a type that holds itself. */
export function lazy<Value, Wire>(target: () => Decoder<Value, Wire>): Decoder<Value, Wire> {
  return new LazyDecoder(target);
}

/** `key?: T`. */
export function optional<Value, Wire>(inner: Decoder<Value, Wire>): Slot<"optional", Value, Wire> {
  return new Slot("optional", inner);
}

/** `key: T | undefined`. */
export function orUndefined<Value, Wire>(
  inner: Decoder<Value, Wire>,
): Slot<"undefinable", Value | undefined, Wire> {
  return new Slot("undefinable", inner);
}

export function withDefault<Value, Wire>(
  inner: Decoder<Value, Wire>,
  fallback: Json,
): Slot<"defaulted", Value, Wire> {
  return new Slot("defaulted", inner, fallback);
}

/** A key that no caller may send. */
export const hidden = (): Slot<"hidden", never> => new Slot("hidden", anyDecoder);

/** A hidden key that always has its default. */
export function fixed<Value>(inner: Decoder<Value>, value: Json): Slot<"fixed", Value> {
  return new Slot("fixed", inner, value);
}

/** `...T[]` in a tuple. */
export function rest<Value, Wire>(inner: Decoder<Value, Wire>): Slot<"rest", Value, Wire> {
  return new Slot("rest", inner);
}
