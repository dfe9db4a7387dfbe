import type { Decoder, Deferred, Literal } from "../codec.ts";
import { isRecord, put } from "../json.ts";
import { misfit } from "../misfit.ts";
import { nearest } from "../nearest.ts";
import { describeInput, listOf } from "../wording.ts";
import {
  type Field,
  type Fields,
  isHidden,
  isLeftOut,
  keepsKey,
  listFields,
  readField,
} from "./fields.ts";
import type { Reading } from "./reading.ts";
import { LiteralDecoder, needsNoReading } from "./scalars.ts";

type Data = Record<string, unknown>;

/** Some hosts add these to every call. */
const hostKeys = new Set(["wait_for_previous", "toolCallId"]);

/** An index signature. */
interface Rest {
  readonly value: Decoder;
  readonly key: Decoder | undefined;
}

/** Gives an object with its keys in the declared order, whichever way they were sent. */
export class ObjectDecoder implements Decoder<never, never> {
  private given: Deferred<Fields>;
  private readonly rest: Rest | undefined;
  private listed: readonly Field[] | undefined;

  constructor(declared: Deferred<Fields>, rest?: Rest) {
    this.given = declared;
    this.rest = rest;
  }

  read(input: unknown, pass: Reading, room: number): unknown {
    if (!isRecord(input)) return pass.readText(this, input);
    if (room === 0) return misfit;
    return pass.inPlace && !this.rest
      ? this.readInOrder(input, pass, room - 1)
      : this.readByName(input, pass, room - 1, 0, input);
  }

  expected(): string {
    const keys = this.visible.map(
      (field) => field.key + (field.presence === "required" ? "" : "?"),
    );
    return keys.length > 0 ? `an object { ${listOf(keys)} }` : "an object";
  }

  tags(): Map<string, readonly Literal[]> {
    return new Map(
      this.fields.flatMap(({ key, decoder }) =>
        decoder instanceof LiteralDecoder ? [[key, decoder.values]] : [],
      ),
    );
  }

  /** How well the input's keys match, for choosing the branch of a union to explain. */
  likeness(input: Data): number {
    const present = this.visible.filter((field) => Object.hasOwn(input, field.key));
    const missing = this.visible.filter(
      (field) => field.presence === "required" && !Object.hasOwn(input, field.key),
    );
    return present.length - missing.length / (this.fields.length + 1);
  }

  private get declared(): Fields {
    if (typeof this.given === "function") this.given = this.given();
    return this.given;
  }

  private get fields(): readonly Field[] {
    return (this.listed ??= listFields(this.declared));
  }

  private get visible(): Field[] {
    return this.fields.filter((field) => !field.hidden);
  }

  /**
   * Most objects come with their keys in the declared order, and `for…in` walks those at a fraction
   * of the cost of a copy. At the first key that is out of line, `readByName` takes over.
   */
  private readInOrder(input: Data, pass: Reading, room: number): unknown {
    const { fields } = this;
    let output = input;
    let at = 0;
    for (const key in input) {
      while (at < fields.length && fields[at]!.key !== key && isLeftOut(fields[at]!, input)) at++;
      const field = fields[at];
      if (!field || field.key !== key || field.hidden || field.inherited) {
        return this.readByName(input, pass, room, at, output);
      }
      at++;
      const sent = input[key];
      if (needsNoReading(field.inner, sent)) continue;
      const value = field.inner.read(sent, pass, room);
      if (value === sent) continue;
      if (value === misfit) return misfit;
      if (output === input) output = { ...input };
      if (keepsKey(field, value)) output[key] = value;
      else delete output[key];
    }
    while (at < fields.length && isLeftOut(fields[at]!, input)) at++;
    return at === fields.length ? output : this.readByName(input, pass, room, at, output);
  }

  /** The first `done` fields have been read already, and their values are in `earlier`. */
  private readByName(
    input: Data,
    pass: Reading,
    room: number,
    done: number,
    earlier: Data,
  ): unknown {
    const { fields } = this;
    const output: Data = {};
    let fits = true;
    let found = 0;
    for (let at = 0; at < fields.length; at++) {
      const field = fields[at]!;
      const { key } = field;
      const absent = field.hidden || (field.inherited && !Object.hasOwn(input, key));
      const sent = absent ? undefined : input[key];
      if (sent !== undefined) found++;
      let value = sent;
      if (!needsNoReading(field.inner, sent)) {
        value = at < done ? earlier[key] : readField(field, sent, pass, room);
      }
      if (value === misfit) {
        if (!pass.wantsMore) return misfit;
        fits = false;
      } else if (field.inherited) put(output, key, value);
      else if (keepsKey(field, value)) output[key] = value;
    }
    if (!this.rest && countKeys(input) === found) return fits ? output : misfit;
    // A record has no declared order to keep, so it too can stay in place.
    const start = pass.inPlace && fields.length === 0 ? input : output;
    const whole = this.readOthers(input, start, pass, room);
    return fits ? whole : misfit;
  }

  /** Adds the keys that are not declared to `output`, which may be the input itself. */
  private readOthers(input: Data, output: Data, pass: Reading, room: number): unknown {
    let fits = true;
    for (const key of Object.keys(input)) {
      const sent = input[key];
      const declared = Object.hasOwn(this.declared, key);
      if (sent === undefined || (declared && !isHidden(this.declared[key]!))) continue;
      if (input === pass.root && hostKeys.has(key)) continue;
      const value =
        this.rest && !declared
          ? readEntry(this.rest, key, sent, pass, room)
          : this.refuseKey(key, sent, pass);
      if (value === misfit) {
        if (!pass.wantsMore) return misfit;
        fits = false;
      } else if (output !== input || value !== sent) {
        if (output === input) output = { ...input };
        put(output, key, value);
      }
    }
    return fits ? output : misfit;
  }

  private refuseKey(key: string, sent: unknown, pass: Reading): typeof misfit {
    if (!pass.wantsMore) return misfit;
    const keys = this.visible.map((field) => field.key);
    const guess = nearest(key, keys);
    const known = keys.length > 0 ? `the keys are ${listOf(keys)}` : "there are none";
    const hint = guess === undefined ? known : `did you mean "${guess}"?`;
    return pass.report(`no such key (${hint})`, describeInput(sent), key);
  }
}

export class MapDecoder extends ObjectDecoder {
  override read(input: unknown, pass: Reading, room: number): unknown {
    if (!isRecord(input)) return pass.readText(this, input);
    const entries = super.read(input, pass, room);
    return entries === misfit ? misfit : new Map(Object.entries(entries as object));
  }
}

function readEntry(rest: Rest, key: string, sent: unknown, pass: Reading, room: number): unknown {
  const isAllowed = rest.key?.read(key, pass.exact, room) !== misfit;
  if (isAllowed) return pass.child(key, rest.value, sent, room);
  return pass.report(`a key that is ${rest.key?.expected()}`, describeInput(key), key);
}

function countKeys(object: object): number {
  let count = 0;
  for (const _ in object) count++;
  return count;
}
