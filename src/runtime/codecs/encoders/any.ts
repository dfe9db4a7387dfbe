import { builtins } from "../builtins.ts";
import type { Encoder } from "../codec.ts";
import { ArrayEncoder, SetEncoder } from "./lists.ts";
import { MapEncoder, ObjectEncoder } from "./objects.ts";
import { hasToJson } from "./wrappers.ts";
import type { Writing } from "./writing.ts";

/** With no declared type to go by, each value is sent as its own type would be. */
export const anyEncoder: Encoder<unknown> = {
  write(value, pass, room) {
    if (value instanceof Uint8Array) return builtins.bytes.print(value as never);
    if (value instanceof Date && !builtins.date.holds(value)) return pass.refuse(this, value);
    return writePlain(hasToJson(value) ? value.toJSON() : value, pass, room);
  },
  takes: () => true,
  expected: () => "a JSON value",
};

const entries = { value: anyEncoder, keyPattern: undefined };
const containers = [
  new ArrayEncoder(anyEncoder),
  new ObjectEncoder({}, entries),
  new SetEncoder(anyEncoder),
  new MapEncoder({}, entries),
];

function writePlain(value: unknown, pass: Writing, room: number): unknown {
  if (value === null || value === undefined) return null;
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
    return value;
  if (typeof value === "bigint") return String(value);
  if (!(value instanceof Promise)) {
    for (const encoder of containers)
      if (encoder.takes(value)) return encoder.write(value, pass, room);
  }
  return pass.refuse(anyEncoder, value);
}
