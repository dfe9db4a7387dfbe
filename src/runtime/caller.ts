/** Who is calling. Take a parameter of this type to receive it. */
export interface Caller {
  readonly id: string;
  /** `*` stands for every scope. */
  readonly scopes: readonly string[];
  /** A JWT's claims, or whatever an `auth` function put here. */
  readonly claims: Readonly<Record<string, unknown>>;
}

declare const elicited: unique symbol;

/**
 * The person's answer to a form made from `T`, or `undefined` if they decline.
 * The optional brand lets the compiler know the type through any alias, and costs callers nothing.
 */
export type Elicit<T> = (T & { readonly [elicited]?: never }) | undefined;

export function missingScopes(caller: Caller, needed: readonly string[]): string[] {
  return caller.scopes.includes("*")
    ? []
    : needed.filter((scope) => !caller.scopes.includes(scope));
}
