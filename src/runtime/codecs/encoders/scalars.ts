import type { Builtin } from "../builtins.ts";
import type { Encoder, Literal } from "../codec.ts";
import { describeChoices } from "../wording.ts";
import type { Writing } from "./writing.ts";

export const stringEncoder: Encoder<string, string> = {
  write(value, pass) {
    return typeof value === "string" ? value : pass.refuse(this, value);
  },
  takes: (value) => typeof value === "string",
  expected: () => "a string",
};

export const numberEncoder: Encoder<number, number> = {
  write(value, pass) {
    return Number.isFinite(value) ? value : pass.refuse(this, value);
  },
  takes: (value) => typeof value === "number",
  expected: () => "a finite number",
};

/** Databases give 0 and 1. */
function asBoolean(value: unknown): unknown {
  return value === 0 || value === 1 ? value === 1 : value;
}

export const booleanEncoder: Encoder<boolean, boolean> = {
  write(value, pass) {
    const flag = asBoolean(value);
    return typeof flag === "boolean" ? flag : pass.refuse(this, value);
  },
  takes: (value) => typeof value === "boolean",
  expected: () => "a boolean",
};

export const nullEncoder: Encoder<null | undefined | void, null> = {
  write(value, pass) {
    return this.takes(value) ? null : pass.refuse(this, value);
  },
  takes: (value) => value === null || value === undefined,
  expected: () => "null",
};

/** Most fields are of these kinds. Answering for them here spares a call that cannot be inlined. */
export function isAlreadyJson(encoder: Encoder, value: unknown): boolean {
  if (encoder === stringEncoder) return typeof value === "string";
  if (encoder === numberEncoder) return Number.isFinite(value);
  return encoder === booleanEncoder && typeof value === "boolean";
}

export class LiteralEncoder implements Encoder<unknown, never> {
  readonly values: readonly Literal[];
  private members: ReadonlySet<unknown> | undefined;

  constructor(values: readonly Literal[]) {
    this.values = values;
  }

  write(value: unknown, pass: Writing): unknown {
    if (this.takes(value)) return value;
    return this.allows(value) ? asBoolean(value) : pass.refuse(this, value);
  }

  takes(value: unknown): boolean {
    return (this.members ??= new Set(this.values)).has(value);
  }

  allows(value: unknown): boolean {
    return this.takes(value) || this.takes(asBoolean(value));
  }

  expected(): string {
    return describeChoices(this.values);
  }
}

export class BuiltinEncoder implements Encoder<unknown, string> {
  private readonly type: Builtin;

  constructor(type: Builtin) {
    this.type = type;
  }

  write(value: unknown, pass: Writing): unknown {
    return this.takes(value) ? this.type.print(value as never) : pass.refuse(this, value);
  }

  takes(value: unknown): boolean {
    return this.type.holds(value);
  }

  expected(): string {
    return `a ${this.type.name}`;
  }
}

const primitives = new Set<Encoder>([stringEncoder, numberEncoder, booleanEncoder]);

export function isScalar(encoder: Encoder): boolean {
  return (
    primitives.has(encoder) ||
    encoder instanceof LiteralEncoder ||
    encoder instanceof BuiltinEncoder
  );
}
