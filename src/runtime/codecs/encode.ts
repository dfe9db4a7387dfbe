// The encoders that generated code is written in.
import { builtins } from "./builtins.ts";
import type { Deferred, Encoder, Literal } from "./codec.ts";
import { anyEncoder } from "./encoders/any.ts";
import type { Fields } from "./encoders/fields.ts";
import { ArrayEncoder, SetEncoder, TupleEncoder } from "./encoders/lists.ts";
import { MapEncoder, ObjectEncoder } from "./encoders/objects.ts";
import {
  booleanEncoder,
  BuiltinEncoder,
  LiteralEncoder,
  nullEncoder,
  numberEncoder,
  stringEncoder,
} from "./encoders/scalars.ts";
import { UnionEncoder } from "./encoders/union.ts";
import { LazyEncoder, SerializedEncoder, Slot } from "./encoders/wrappers.ts";
import type {
  AcceptedObject,
  AcceptedTuple,
  EncodedObject,
  TypeOf,
  WireTuple,
} from "./inference.ts";
import type { Json } from "./json.ts";

export const string = (): Encoder<string, string> => stringEncoder;
export const number = (): Encoder<number, number> => numberEncoder;
export const boolean = (): Encoder<boolean, boolean> => booleanEncoder;
export const nil = (): Encoder<null, null> => nullEncoder;
/** `undefined` where it cannot be left out: `null` on the wire. */
export const absent = (): Encoder<undefined | void, null> => nullEncoder;
export const json = (): Encoder<unknown, Json> => anyEncoder as Encoder<unknown, Json>;
export const never = (): Encoder<never, never> => new UnionEncoder([]);

export function oneOf<const Value extends Literal>(
  values: readonly Value[],
): Encoder<Value, Value> {
  return new LiteralEncoder(values);
}

export const bigint = (): Encoder<bigint, string> => new BuiltinEncoder(builtins.bigint);
export const date = (): Encoder<Pick<Date, "toISOString">, string> =>
  new BuiltinEncoder(builtins.date);
export const url = (): Encoder<URL, string> => new BuiltinEncoder(builtins.url);
export const bytes = (): Encoder<Uint8Array, string> => new BuiltinEncoder(builtins.bytes);
export const buffer = bytes;

/** Names no type that a project's `lib` may lack. */
type Unnamed = Encoder<object, string>;

export const duration = (): Unnamed => new BuiltinEncoder(builtins.duration);
export const instant = (): Unnamed => new BuiltinEncoder(builtins.instant);
export const plainDate = (): Unnamed => new BuiltinEncoder(builtins.plainDate);
export const plainDateTime = (): Unnamed => new BuiltinEncoder(builtins.plainDateTime);
export const plainTime = (): Unnamed => new BuiltinEncoder(builtins.plainTime);
export const zonedDateTime = (): Unnamed => new BuiltinEncoder(builtins.zonedDateTime);

export function array<Value, Wire>(item: Encoder<Value, Wire>): Encoder<readonly Value[], Wire[]> {
  return new ArrayEncoder(item);
}

export function set<Value, Wire>(item: Encoder<Value, Wire>): Encoder<ReadonlySet<Value>, Wire[]> {
  return new SetEncoder(item);
}

export function tuple<const Items extends readonly Encoder[]>(
  items: Items,
): Encoder<AcceptedTuple<Items>, WireTuple<Items>> {
  return new TupleEncoder(items);
}

export function object<Declared extends Fields>(
  fields: Deferred<Declared>,
): Encoder<AcceptedObject<Declared>, EncodedObject<Declared>> {
  return new ObjectEncoder(fields);
}

/** Accepts any object, since TypeScript has many kinds of index signature that do not mix. */
export function record<Wire>(
  value: Encoder<never, Wire>,
  keyPattern?: string,
): Encoder<object, { [key: string]: Wire }> {
  return new ObjectEncoder({}, { value, keyPattern });
}

/** An object with an index signature beside its properties. */
export function openObject<Declared extends Fields>(
  fields: Declared,
  value: Encoder,
  keyPattern?: string,
): Encoder<AcceptedObject<Declared>, EncodedObject<Declared> & { [key: string]: unknown }> {
  return new ObjectEncoder(fields, { value, keyPattern });
}

export function map<Value, Wire>(
  value: Encoder<Value, Wire>,
): Encoder<ReadonlyMap<string, Value>, { [key: string]: Wire }> {
  return new MapEncoder({}, { value, keyPattern: undefined });
}

export function union<const Members extends readonly Encoder[]>(
  members: Members,
): Encoder<TypeOf<Members[number], "accept">, TypeOf<Members[number], "wire">> {
  return new UnionEncoder(members);
}

export function nullable<Value, Wire>(
  encoder: Encoder<Value, Wire>,
): Encoder<Value | null, Wire | null> {
  return new UnionEncoder([encoder, nullEncoder]);
}

/** Sends what the value's `toJSON` returns. */
export function serialized<Value, Wire>(
  returned: Encoder<Value, Wire>,
): Encoder<{ toJSON(...key: never[]): Value }, Wire> {
  return new SerializedEncoder(returned);
}

/** For a type that the project's `tsc` works out differently. It is projected all the same. */
export function unchecked<Wire>(encoder: Encoder<never, Wire>): Encoder<unknown, Wire> {
  return encoder as Encoder<unknown, Wire>;
}

/** For a type that holds itself. */
export function lazy<Value, Wire>(target: () => Encoder<Value, Wire>): Encoder<Value, Wire> {
  return new LazyEncoder(target);
}

export function optional<Value, Wire>(inner: Encoder<Value, Wire>): Slot<"optional", Value, Wire> {
  return new Slot("optional", inner);
}

/** A key that never leaves, through an index signature or another branch of a union either. */
export const hidden = (): Slot<"hidden"> => new Slot("hidden", anyEncoder);

/** `...T[]` in a tuple. */
export function rest<Value, Wire>(inner: Encoder<Value, Wire>): Slot<"rest", Value, Wire> {
  return new Slot("rest", inner);
}
