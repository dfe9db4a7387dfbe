// How generated code describes construction. Nothing is built until `assemble` is asked for it.
import type { Decoder } from "../codecs/codec.ts";

export interface Variable<Value = unknown> {
  readonly kind: "variable";
  readonly name: string;
  readonly decoder: Decoder<Value>;
  readonly optional: boolean;
  readonly list: boolean;
}

export interface Made<Value = unknown> {
  readonly kind: "made";
  /** The entry of `services` that replaces it. */
  readonly key?: string;
  readonly needs: readonly Recipe[];
  /** Absent where only `services` can supply it. */
  readonly make?: (...needs: never[]) => Value | PromiseLike<Value>;
}

export type Recipe<Value = unknown> = Variable<Value> | Made<Value>;

type ValuesOf<Needs extends readonly Recipe[]> = {
  -readonly [Index in keyof Needs]: Needs[Index] extends Recipe<infer Value> ? Value : never;
};

interface VariableOptions {
  /** Split the text at commas before it is decoded. */
  readonly list?: true;
}

/** An `@env` parameter that must be set. */
export function env<Value>(
  name: string,
  decoder: Decoder<Value>,
  options: VariableOptions = {},
): Recipe<Value> {
  return { kind: "variable", name, decoder, optional: false, list: options.list ?? false };
}

/** An `@env` parameter that is optional or has a default. */
export function optionalEnv<Value>(
  name: string,
  decoder: Decoder<Value>,
  options: VariableOptions = {},
): Recipe<Value | undefined> {
  return { kind: "variable", name, decoder, optional: true, list: options.list ?? false };
}

/** A value that is made once from others, and disposed at shutdown. */
export function provide<const Needs extends readonly Recipe[], Result>(
  needs: Needs,
  make: (...needs: ValuesOf<Needs>) => Result,
): Recipe<Awaited<Result>> {
  return { kind: "made", needs, make: make as (...needs: never[]) => Awaited<Result> };
}

/** Like `provide`, for an instance that `services[key]` replaces. */
export function service<const Needs extends readonly Recipe[], Result>(
  key: string,
  needs: Needs,
  make: (...needs: ValuesOf<Needs>) => Result,
): Recipe<Awaited<Result>> {
  return { ...(provide(needs, make) as Made<Awaited<Result>>), key };
}

/** An instance that cannot be wired, and so must come from `services[key]`. */
export function given<Value>(key: string): Recipe<Value> {
  return { kind: "made", key, needs: [] };
}
