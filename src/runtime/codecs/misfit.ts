/** What a codec gives for a value that does not fit. Returning it is far cheaper than throwing. */
export const misfit: unique symbol = Symbol("misfit");

/** Assigns a property of plain data, in which `__proto__` is a key like any other. */
export function put(target: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") target[key] = value;
  else {
    const writable = { writable: true, enumerable: true, configurable: true };
    Object.defineProperty(target, key, { value, ...writable });
  }
}
