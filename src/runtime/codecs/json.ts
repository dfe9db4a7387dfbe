// The empty tuple makes tsc read a schema's lists as tuples, and not compare each item with every other.
export type Json = string | number | boolean | null | readonly [] | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

/** True for what JSON writes in braces: any object but an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
