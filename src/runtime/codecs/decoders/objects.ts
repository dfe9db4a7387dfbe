import type { Decoder, Literal } from "../codec.ts";
import { isRecord } from "../json.ts";
import { misfit, put } from "../misfit.ts";
import { nearest } from "../nearest.ts";
import { describeInput, listOf } from "../wording.ts";
import type { Reading } from "./reading.ts";
import { LiteralDecoder } from "./scalars.ts";
import { type Presence, Slot } from "./slot.ts";

/** Some hosts add these to every call. */
const hostKeys = new Set(["wait_for_previous", "toolCallId"]);

interface Field {
  readonly key: string;
  readonly decoder: Decoder;
  readonly presence: Presence | "required";
  readonly hidden: boolean;
  /** Every object inherits something under this key, such as `constructor`. */
  readonly inherited: boolean;
}

export interface Rest {
  readonly value: Decoder;
  readonly key: Decoder | undefined;
}

export class ObjectDecoder implements Decoder<never, never> {
  private readonly declared: Readonly<Record<string, Decoder>>;
  private readonly rest: Rest | undefined;
  private listed: readonly Field[] | undefined;

  constructor(declared: Readonly<Record<string, Decoder>>, rest?: Rest) {
    this.declared = declared;
    this.rest = rest;
  }

  read(input: unknown, pass: Reading): unknown {
    if (!isRecord(input)) return pass.readText(this, input);
    const output: Record<string, unknown> = {};
    let fits = true;
    let unread = 0;
    for (const _ in input) unread++;
    for (const field of this.fields) {
      const { key } = field;
      const absent = field.hidden || (field.inherited && !Object.hasOwn(input, key));
      const sent = absent ? undefined : input[key];
      if (sent !== undefined) unread--;
      const value = readField(field, sent, pass);
      if (value === misfit) {
        if (!pass.wantsMore) return misfit;
        fits = false;
      } else if (value !== undefined || field.presence === "undefinable" || field.inherited) {
        put(output, key, value);
      }
    }
    return (unread === 0 || this.readOthers(input, output, pass)) && fits ? output : misfit;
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
  likeness(input: Record<string, unknown>): number {
    const present = this.visible.filter((field) => Object.hasOwn(input, field.key));
    const missing = this.visible.filter(
      (field) => field.presence === "required" && !Object.hasOwn(input, field.key),
    );
    return present.length - missing.length / (this.fields.length + 1);
  }

  /** Made on first use, so that a tool costs little until it is called. */
  private get fields(): readonly Field[] {
    return (this.listed ??= Object.entries(this.declared).map(([key, decoder]) => {
      const presence = decoder instanceof Slot ? (decoder as Slot).presence : "required";
      return {
        key,
        decoder,
        presence,
        hidden: isHidden(decoder),
        inherited: key in Object.prototype,
      };
    }));
  }

  private get visible(): Field[] {
    return this.fields.filter((field) => !field.hidden);
  }

  private readOthers(
    input: Record<string, unknown>,
    output: Record<string, unknown>,
    pass: Reading,
  ): boolean {
    let fits = true;
    for (const key of Object.keys(input)) {
      const sent = input[key];
      const declared = Object.hasOwn(this.declared, key);
      if (sent === undefined || (declared && !isHidden(this.declared[key]!))) continue;
      if (input === pass.root && hostKeys.has(key)) continue;
      const value =
        this.rest && !declared
          ? readEntry(this.rest, key, sent, pass)
          : this.refuseKey(key, sent, pass);
      if (value !== misfit) put(output, key, value);
      else if (pass.wantsMore) fits = false;
      else return false;
    }
    return fits;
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

function isHidden(decoder: Decoder): boolean {
  return decoder instanceof Slot && (decoder.presence === "hidden" || decoder.presence === "fixed");
}

function readField({ key, decoder, presence }: Field, sent: unknown, pass: Reading): unknown {
  if (presence === "required") {
    return sent === undefined ? pass.refuse(decoder, sent, key) : pass.child(key, decoder, sent);
  }
  const meansAbsent = sent === null && pass.repairs && decoder.read(null, pass.exact) === misfit;
  return pass.child(key, decoder, meansAbsent ? undefined : sent);
}

function readEntry(rest: Rest, key: string, sent: unknown, pass: Reading): unknown {
  if (rest.key?.read(key, pass.exact) !== misfit) return pass.child(key, rest.value, sent);
  return pass.report(`a key that is ${rest.key?.expected()}`, describeInput(key), key);
}

export class MapDecoder extends ObjectDecoder {
  override read(input: unknown, pass: Reading): unknown {
    if (!isRecord(input)) return pass.readText(this, input);
    const entries = super.read(input, pass);
    return entries === misfit ? misfit : new Map(Object.entries(entries as object));
  }
}
