import type { Encoder, Literal } from "../codec.ts";
import { isRecord } from "../json.ts";
import { misfit, put } from "../misfit.ts";
import { isAlreadyJson, LiteralEncoder } from "./scalars.ts";
import { Slot } from "./wrappers.ts";
import type { Writing } from "./writing.ts";

interface Field {
  readonly key: string;
  readonly encoder: Encoder;
  readonly optional: boolean;
  /** Every object inherits something under this key, such as `constructor`. */
  readonly inherited: boolean;
}

export interface Rest {
  readonly value: Encoder;
  /** Other keys are not declared, and so do not leave. */
  readonly keyPattern: string | undefined;
}

// When a union weighs its branches, a named field counts 1. A record must not outweigh that, or it
// would carry out the fields that another branch leaves behind.
const entryWeight = 1e-7;
export const hidingWeight = 1e14;

export class ObjectEncoder implements Encoder<unknown, never> {
  readonly rest: Rest | undefined;
  private readonly declared: Readonly<Record<string, Encoder>>;
  private listed: readonly Field[] | undefined;
  private hidden: readonly string[] | undefined;
  private keyPattern: RegExp | undefined;

  constructor(declared: Readonly<Record<string, Encoder>>, rest?: Rest) {
    this.declared = declared;
    this.rest = rest;
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    if (!this.takes(value)) return pass.refuse(this, value);
    if (room === 0) return pass.refuseDepth();
    const { fields } = this;
    if (pass.mayShare && !this.hidden && isExactly(fields, value)) {
      pass.kept += fields.length;
      return value;
    }
    const output: Record<string, unknown> = {};
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index]!;
      const held = valueOf(field, value);
      if (field.optional && isUnset(held, field.encoder)) continue;
      const json = isAlreadyJson(field.encoder, held)
        ? held
        : field.encoder.write(held, pass, room - 1);
      if (json === misfit) return pass.within(field.key);
      if (field.inherited) put(output, field.key, json);
      else output[field.key] = json;
      pass.kept++;
    }
    if (this.hidden) pass.kept += this.hiding(value);
    return this.rest ? this.writeRest(this.rest, value, output, pass, room) : output;
  }

  takes(value: unknown): value is Record<string, unknown> {
    // A record made from one of these would come out empty, with no sign of the loss.
    const isCollection = this.rest && (value instanceof Map || value instanceof Set);
    return isRecord(value) && !isCollection;
  }

  expected(): string {
    return "an object";
  }

  tags(): Map<string, readonly Literal[]> {
    return new Map(
      this.fields.flatMap(({ key, encoder, optional }) =>
        encoder instanceof LiteralEncoder && !optional ? [[key, encoder.values]] : [],
      ),
    );
  }

  /**
   * How strongly this branch of a union claims a value: by the number of its keys that it declares.
   * Hiding one of them outweighs that, and a missing field or a wrong literal makes it negative.
   */
  claim(value: Record<string, unknown>): number {
    let count = 0;
    let fits = true;
    for (const field of this.fields) {
      const { encoder } = field;
      const held = valueOf(field, value);
      if (held !== undefined) count++;
      if (field.optional && isUnset(held, encoder)) continue;
      if (encoder instanceof LiteralEncoder) fits &&= encoder.allows(held);
      else if (held === undefined || held === null) fits &&= encoder.takes(held);
    }
    if (!fits) return -1 / (count + 1);
    const others = this.rest ? Object.keys(value).filter((key) => this.covers(key)) : [];
    return count + others.length * entryWeight + this.hiding(value);
  }

  protected entriesOf(value: object): Iterable<readonly [unknown, unknown]> {
    return Object.entries(value);
  }

  /** Made on first use, so that a tool costs little until it is called. */
  private get fields(): readonly Field[] {
    return (this.listed ??= this.listFields());
  }

  private listFields(): Field[] {
    const { hidden, sent = [] } = Object.groupBy(Object.entries(this.declared), ([, encoder]) =>
      encoder instanceof Slot && encoder.presence === "hidden" ? "hidden" : "sent",
    );
    this.hidden = hidden?.map(([key]) => key);
    return sent.map(([key, encoder]) => ({
      key,
      encoder: encoder instanceof Slot ? encoder.inner : encoder,
      optional: encoder instanceof Slot,
      inherited: key in Object.prototype,
    }));
  }

  private hiding(value: object): number {
    return this.hidden?.some((key) => key in value) ? hidingWeight : 0;
  }

  /** Whether the key falls to the index signature. */
  private covers(key: string): boolean {
    if (Object.hasOwn(this.declared, key)) return false;
    if (this.rest?.keyPattern === undefined) return this.rest !== undefined;
    return (this.keyPattern ??= new RegExp(this.rest.keyPattern, "u")).test(key);
  }

  private writeRest(
    rest: Rest,
    value: object,
    output: Record<string, unknown>,
    pass: Writing,
    room: number,
  ): unknown {
    for (const [key, held] of this.entriesOf(value)) {
      if (typeof key !== "string") return pass.refuse(this, key);
      if (held === undefined || !this.covers(key)) continue;
      const before = pass.kept;
      const json = rest.value.write(held, pass, room - 1);
      if (json === misfit) return pass.within(key);
      put(output, key, json);
      pass.kept = before + (pass.kept - before + 1) * entryWeight;
    }
    return output;
  }
}

export class MapEncoder extends ObjectEncoder {
  override takes(value: unknown): value is Record<string, unknown> {
    return value instanceof Map;
  }

  override expected(): string {
    return "a Map with string keys";
  }

  protected override entriesOf(value: object): Iterable<readonly [unknown, unknown]> {
    return value as Map<unknown, unknown>;
  }
}

/** Whether the value serializes as its projection would. Checking that costs half of a copy. */
function isExactly(fields: readonly Field[], value: Record<string, unknown>): boolean {
  let count = 0;
  for (const key in value) {
    const field = fields[count++];
    if (field?.key !== key || !isAlreadyJson(field.encoder, value[key])) return false;
  }
  const isPlain = Object.getPrototypeOf(value) === Object.prototype && value.toJSON === undefined;
  return count === fields.length && isPlain;
}

function valueOf({ key, inherited }: Field, value: Record<string, unknown>): unknown {
  return inherited && !Object.hasOwn(value, key) ? undefined : value[key];
}

/** Databases give `null` for an optional. */
function isUnset(value: unknown, encoder: Encoder): boolean {
  return value === undefined || (value === null && !encoder.takes(null));
}
