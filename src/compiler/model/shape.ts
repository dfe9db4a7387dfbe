// What a type looks like on the wire. A type that is used twice is one shape, so shapes form a
// graph: walk it with a set of those seen. Every cycle passes through a `reference`.
import type { BuiltinName } from "../../runtime/codecs/builtins.ts";
import type { Literal } from "../../runtime/codecs/codec.ts";
import type { Json } from "../../runtime/codecs/json.ts";
import type { Span } from "./span.ts";

/** What a comment says about a value, apart from its constraints. */
export interface Notes {
  readonly description?: string;
  /** A form's label for it. */
  readonly title?: string;
  readonly hidden?: true;
  readonly examples?: readonly string[];
  readonly default?: Default;
  /** From `@header`. */
  readonly header?: Mention;
  /** From `@complete`: the name of a method. */
  readonly complete?: Mention;
}

export interface Mention {
  readonly name: string;
  readonly span: Span;
}

export interface Default {
  readonly value: Json;
  /** The decoder fills it in. Otherwise JavaScript or a library does, and it is only described. */
  readonly applied: boolean;
}

interface Common extends Notes {
  /** The user's name for the type. Two shapes may have the same one. */
  readonly name?: string;
  /** A brand, an enum or the like: no type that generated code can write is assignable to it. */
  readonly nominal?: true;
  /** The project's own `tsc` may see another type here, so it is not asked to check the result. */
  readonly unchecked?: true;
}

export interface PlainShape extends Common {
  /** `undefined` is `null` on the wire. `never` has no values, and stands in after an error. */
  readonly kind: "boolean" | "null" | "undefined" | "never";
}

export interface AnyShape extends Common {
  readonly kind: "any";
  /** The project's own source says `any` or `unknown` here. */
  readonly spelled: boolean;
}

export interface NumberShape extends Common {
  readonly kind: "number";
  readonly integer?: true;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  readonly multipleOf?: readonly number[];
}

export interface StringShape extends Common {
  readonly kind: "string";
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: readonly string[];
  readonly format?: readonly string[];
}

export interface LiteralShape extends Common {
  readonly kind: "literal";
  readonly values: readonly Literal[];
  /** What a value means: an enum member's name or comment. */
  readonly labels?: ReadonlyMap<Literal, string>;
}

/** A value that is a string on the wire and something else in a method. */
export interface BuiltinShape extends Common {
  readonly kind: "builtin";
  readonly type: BuiltinName;
}

interface Counted extends Common {
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly uniqueItems?: true;
}

export interface ListShape extends Counted {
  readonly kind: "array" | "set";
  readonly item: Shape;
}

export interface TupleShape extends Counted {
  readonly kind: "tuple";
  readonly items: readonly Shape[];
  /** How many of `items` must be there. */
  readonly required: number;
  readonly rest?: Shape;
  /** The positions after `rest`. */
  readonly last: readonly Shape[];
  /** The written name of each position, `rest` included. */
  readonly labels: readonly (string | undefined)[];
}

export interface Property extends Notes {
  readonly name: string;
  readonly shape: Shape;
  /** `undefinable` is `name: T | undefined`: optional on the wire, but not to the type checker. */
  readonly presence: "required" | "optional" | "undefinable";
  readonly span: Span;
}

/** An index signature, or the entries of a `Map`. */
export interface Entries {
  readonly key: Shape;
  readonly value: Shape;
}

export interface ObjectShape extends Common {
  readonly kind: "object";
  readonly properties: readonly Property[];
  readonly rest?: Entries;
}

export interface MapShape extends Common, Entries {
  readonly kind: "map";
}

export interface UnionShape extends Common {
  readonly kind: "union";
  readonly members: readonly Shape[];
}

/** A result that is sent as what its `toJSON` returns. */
export interface SerializedShape extends Common {
  readonly kind: "serialized";
  readonly json: Shape;
}

/** A use of a type from inside itself. */
export interface ReferenceShape extends Common {
  readonly kind: "reference";
  readonly definition: { readonly shape: Shape };
}

export type Shape =
  | PlainShape
  | AnyShape
  | NumberShape
  | StringShape
  | LiteralShape
  | BuiltinShape
  | ListShape
  | TupleShape
  | ObjectShape
  | MapShape
  | UnionShape
  | SerializedShape
  | ReferenceShape;
