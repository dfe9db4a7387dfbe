import type { Encoder } from "../codec.ts";
import type { Writing } from "./writing.ts";

/** Stands for an encoder that is still being defined. */
export class LazyEncoder implements Encoder<unknown, never> {
  readonly target: () => Encoder;

  constructor(target: () => Encoder) {
    this.target = target;
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    return this.target().write(value, pass, room);
  }

  takes(value: unknown): boolean {
    return this.target().takes(value);
  }

  expected(): string {
    return this.target().expected();
  }
}

export type Presence = "optional" | "hidden" | "rest";

/** Marks how a property or a position of a tuple may be absent. */
export class Slot<
  Kind extends Presence = Presence,
  Value = never,
  Wire = unknown,
> implements Encoder<Value, Wire> {
  declare readonly types?: { readonly accept: (value: Value) => void; readonly wire: Wire };
  readonly presence: Kind;
  readonly inner: Encoder;

  constructor(presence: Kind, inner: Encoder) {
    this.presence = presence;
    this.inner = inner;
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    const isUnset = value === undefined && this.presence === "optional";
    return isUnset ? null : this.inner.write(value, pass, room);
  }

  takes(value: unknown): boolean {
    return this.inner.takes(value);
  }

  expected(): string {
    return this.inner.expected();
  }
}

export function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof (value as { toJSON?: unknown } | null | undefined)?.toJSON === "function";
}

/** Sends what `toJSON` returns. */
export class SerializedEncoder implements Encoder<unknown, never> {
  readonly json: Encoder;

  constructor(json: Encoder) {
    this.json = json;
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    if (!hasToJson(value)) return pass.refuse(this, value);
    return this.json.write(value.toJSON(), pass, room);
  }

  takes(value: unknown): boolean {
    return hasToJson(value);
  }

  expected(): string {
    return "an object with toJSON";
  }
}
