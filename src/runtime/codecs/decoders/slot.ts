import type { Decoder } from "../codec.ts";
import { anyDepth } from "../depth.ts";
import type { Json } from "../json.ts";
import type { Reading } from "./reading.ts";

/** How a property or a position of a tuple may be absent. */
export type Presence = "optional" | "undefinable" | "defaulted" | "hidden" | "fixed" | "rest";

export class Slot<
  Kind extends Presence = Presence,
  Value = unknown,
  Wire = unknown,
> implements Decoder<Value, Wire> {
  declare readonly types?: { readonly value: Value; readonly wire: Wire };
  readonly presence: Kind;
  readonly inner: Decoder;
  private readonly fallback: Json | undefined;
  private fallbackText: string | undefined;

  constructor(presence: Kind, inner: Decoder, fallback?: Json) {
    this.presence = presence;
    this.inner = inner;
    this.fallback = fallback;
  }

  /** A default is decoded afresh each time, so that no call sees what another did to it. */
  read(input: unknown, pass: Reading, room: number): unknown {
    if (input !== undefined) return this.inner.read(input, pass, room);
    if (this.fallback === undefined) return undefined;
    if (typeof this.fallback !== "object") return this.inner.read(this.fallback, pass, anyDepth);
    this.fallbackText ??= JSON.stringify(this.fallback);
    return this.inner.read(JSON.parse(this.fallbackText), pass, anyDepth);
  }

  expected(): string {
    return this.inner.expected();
  }
}

/** Stands for a decoder that is still being defined. */
export class LazyDecoder implements Decoder<never, never> {
  readonly target: () => Decoder;

  constructor(target: () => Decoder) {
    this.target = target;
  }

  read(input: unknown, pass: Reading, room: number): unknown {
    return this.target().read(input, pass, room);
  }

  expected(): string {
    return this.target().expected();
  }
}
