const owned = new WeakSet<object>();

/** Marks a value as somebody else's to dispose. */
export function exempt(value: unknown): void {
  if (typeof value === "object" && value !== null) owned.add(value);
}

/** Puts a disposable value on the stack, unless it is exempt or already on one. */
export function adopt(stack: AsyncDisposableStack, value: unknown): void {
  if (typeof value !== "object" || value === null || owned.has(value)) return;
  if (Symbol.asyncDispose in value || Symbol.dispose in value) {
    owned.add(value);
    stack.use(value as AsyncDisposable);
    // A pool hands the same object out again, as soon as it is released.
    stack.defer(() => void owned.delete(value));
  }
}
