// The empty tuple makes tsc read a schema's lists as tuples, and not compare each item with every other.
export type Json = string | number | boolean | null | readonly [] | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

/** True for what JSON writes in braces: any object but an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Assigns a property of plain data, in which `__proto__` is a key like any other. */
export function put(target: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") target[key] = value;
  else {
    const writable = { writable: true, enumerable: true, configurable: true };
    Object.defineProperty(target, key, { value, ...writable });
  }
}
