import type { Deferred, Encoder, Literal } from "../codec.ts";
import { isRecord, put } from "../json.ts";
import { misfit } from "../misfit.ts";
import {
  copyRow,
  type Field,
  type Fields,
  isUnset,
  type Layout,
  layoutOf,
  valueOf,
} from "./fields.ts";
import { isAlreadyJson, LiteralEncoder } from "./scalars.ts";
import type { Writing } from "./writing.ts";

type Data = Record<string, unknown>;

/** An index signature. */
interface Rest {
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
  private given: Deferred<Fields>;
  private laidOut: Layout | undefined;
  private keyPattern: RegExp | undefined;

  constructor(declared: Deferred<Fields>, rest?: Rest) {
    this.given = declared;
    this.rest = rest;
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    if (!this.takes(value)) return pass.refuse(this, value);
    if (room === 0) return pass.refuseDepth();
    const { fields, hidden, isRow } = this.layout;
    const row = isRow && pass.onlyForText && !this.rest ? copyRow(fields, value, pass) : undefined;
    const output = row ?? writeByName(fields, value, pass, room - 1);
    if (output === misfit) return misfit;
    if (hidden.length > 0) pass.kept += this.hiding(value);
    return this.rest ? this.writeRest(this.rest, value, output, pass, room - 1) : output;
  }

  takes(value: unknown): value is Data {
    // A record made from one of these would come out empty, with no sign of the loss.
    const isCollection = this.rest && (value instanceof Map || value instanceof Set);
    return isRecord(value) && !isCollection;
  }

  expected(): string {
    return "an object";
  }

  tags(): Map<string, readonly Literal[]> {
    return new Map(
      this.layout.fields.flatMap(({ key, encoder, optional }) =>
        encoder instanceof LiteralEncoder && !optional ? [[key, encoder.values]] : [],
      ),
    );
  }

  /**
   * How strongly this branch of a union claims a value: by the number of its keys that it declares.
   * Hiding one of them outweighs that, and a missing field or a wrong literal makes it negative.
   */
  claim(value: Data): number {
    let count = 0;
    let fits = true;
    for (const field of this.layout.fields) {
      const { encoder } = field;
      const held = valueOf(field, value);
      if (held !== undefined) count++;
      if (isUnset(field, held)) continue;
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

  private get declared(): Fields {
    if (typeof this.given === "function") this.given = this.given();
    return this.given;
  }

  private get layout(): Layout {
    return (this.laidOut ??= layoutOf(this.declared));
  }

  private hiding(value: object): number {
    return this.layout.hidden.some((key) => key in value) ? hidingWeight : 0;
  }

  /** Whether the key falls to the index signature. */
  private covers(key: string): boolean {
    if (Object.hasOwn(this.declared, key)) return false;
    if (this.rest?.keyPattern === undefined) return this.rest !== undefined;
    return (this.keyPattern ??= new RegExp(this.rest.keyPattern, "u")).test(key);
  }

  private writeRest(rest: Rest, value: object, output: Data, pass: Writing, room: number): unknown {
    for (const [key, held] of this.entriesOf(value)) {
      if (typeof key !== "string") return pass.refuse(this, key);
      if (held === undefined || !this.covers(key)) continue;
      const before = pass.kept;
      const json = rest.value.write(held, pass, room);
      if (json === misfit) return pass.within(key);
      put(output, key, json);
      pass.kept = before + (pass.kept - before + 1) * entryWeight;
    }
    return output;
  }
}

export class MapEncoder extends ObjectEncoder {
  override takes(value: unknown): value is Data {
    return value instanceof Map;
  }

  override expected(): string {
    return "a Map with string keys";
  }

  protected override entriesOf(value: object): Iterable<readonly [unknown, unknown]> {
    return value as Map<unknown, unknown>;
  }
}

function writeByName(
  fields: readonly Field[],
  value: Data,
  pass: Writing,
  room: number,
): Data | typeof misfit {
  const output: Data = {};
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at]!;
    const held = valueOf(field, value);
    if (isUnset(field, held)) continue;
    const json = isAlreadyJson(field.encoder, held) ? held : field.encoder.write(held, pass, room);
    if (json === misfit) return pass.within(field.key);
    if (field.inherited) put(output, field.key, json);
    else output[field.key] = json;
    pass.kept++;
  }
  return output;
}
