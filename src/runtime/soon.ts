/** A value that is usually ready at once. Promises are most of the cost of a small call. */
export type Soon<Value> = Value | Promise<Value>;

/** Goes on with the value: now if it is ready, and otherwise when it is. */
export function andThen<Value, Next>(
  value: Soon<Value>,
  next: (value: Value) => Soon<Next>,
): Soon<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}
