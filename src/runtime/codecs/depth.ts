/** Room that never runs out. Unlike `Infinity`, it stays a small integer as it is counted down. */
export const anyDepth = 1e9;

/** Whether JSON has at most this many levels of arrays and objects. */
export function nestsWithin(value: unknown, room: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (room === 0) return false;
  if (Array.isArray(value)) return value.every((item) => nestsWithin(item, room - 1));
  for (const key in value) if (!nestsWithin(value[key as never], room - 1)) return false;
  return true;
}
