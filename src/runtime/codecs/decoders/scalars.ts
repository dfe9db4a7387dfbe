import type { Builtin } from "../builtins.ts";
import type { Decoder, Literal } from "../codec.ts";
import { nestsWithin } from "../depth.ts";
import { misfit } from "../misfit.ts";
import { nearest } from "../nearest.ts";
import { formatExamples, type StringFormat, stringFormats } from "../string-formats.ts";
import {
  all,
  countCharacters,
  describeChoices,
  describeInput,
  type StringRules,
  withRules,
} from "../wording.ts";
import { exactNumber, NumberDecoder } from "./numbers.ts";
import type { Reading } from "./reading.ts";

export class StringDecoder implements Decoder<string, string> {
  private readonly rules: StringRules | undefined;
  private checks: readonly ((text: string) => boolean)[] | undefined;

  constructor(rules?: StringRules) {
    this.rules = rules;
  }

  read(input: unknown, pass: Reading): unknown {
    const fits = typeof input === "string" && (!this.rules || this.obeys(input, this.rules));
    return fits ? input : pass.refuse(this, input);
  }

  expected(): string {
    const example = formatExamples[all(this.rules?.format)[0] ?? ""];
    return withRules("a string", this.rules ?? {}) + (example ? `, such as ${example}` : "");
  }

  private obeys(text: string, rules: StringRules): boolean {
    const { minLength = 0, maxLength = Infinity } = rules;
    // A character is one or two units, so most strings need no counting.
    if (text.length < minLength * 2 || text.length > maxLength) {
      const count = countCharacters(text);
      if (count < minLength || count > maxLength) return false;
    }
    if (rules.format === undefined && rules.pattern === undefined) return true;
    this.checks ??= [
      ...all(rules.format).map((format) => stringFormats[format as StringFormat]),
      ...all(rules.pattern).map((source) => RegExp.prototype.test.bind(new RegExp(source, "u"))),
    ];
    for (const check of this.checks) if (!check(text)) return false;
    return true;
  }
}

export class LiteralDecoder implements Decoder<never, never> {
  readonly values: readonly Literal[];
  private members: ReadonlySet<unknown> | undefined;
  private spellings: ReadonlyMap<unknown, readonly Literal[]> | undefined;

  constructor(values: readonly Literal[]) {
    this.values = values;
  }

  read(input: unknown, pass: Reading): unknown {
    if ((this.members ??= new Set(this.values)).has(input)) return input;
    if (!pass.repairs || typeof input !== "string") return pass.refuse(this, input);
    const readings = this.readingsOf(input);
    if (readings.length === 1) return readings[0];
    const guess =
      pass.wantsMore && this.values.length > 2 && nearest(input, this.values.map(String));
    if (!guess) return pass.refuse(this, input);
    return pass.report(this.expected(), `${describeInput(input)} (did you mean "${guess}"?)`);
  }

  expected(): string {
    return describeChoices(this.values);
  }

  private readingsOf(text: string): Literal[] {
    this.spellings ??= Map.groupBy(this.values, (value) =>
      typeof value === "number" ? value : String(value).toLowerCase(),
    );
    return [text.toLowerCase(), exactNumber(text)].flatMap((key) => this.spellings?.get(key) ?? []);
  }
}

export class BuiltinDecoder implements Decoder<never, string> {
  private readonly type: Builtin;

  constructor(type: Builtin) {
    this.type = type;
  }

  read(input: unknown, pass: Reading): unknown {
    try {
      const parsed = typeof input === "string" ? this.type.parse(input) : undefined;
      const value = parsed ?? (pass.repairs ? this.type.repair?.(input) : undefined);
      return value ?? pass.refuse(this, input);
    } catch {
      return pass.refuse(this, input);
    }
  }

  expected(): string {
    return this.type.text;
  }
}

export const booleanDecoder: Decoder<boolean, boolean> = {
  read(input, pass) {
    if (typeof input === "boolean") return input;
    const word = pass.repairs && typeof input === "string" && input.toLowerCase();
    return word === "true" || word === "false" ? word === "true" : pass.refuse(this, input);
  },
  expected: () => "true or false",
};

/** Takes `null`, and gives the method this value for it. */
export function nullAs<Value extends null | undefined>(value: Value): Decoder<Value, null> {
  return {
    read(input, pass) {
      return input === null ? value : pass.refuse(this, input);
    },
    expected: () => "null",
  };
}

export const anyDecoder: Decoder = {
  read: (input, pass, room) => (!pass.inPlace || nestsWithin(input, room) ? input : misfit),
  expected: () => "any JSON value",
};

export const anyString = new StringDecoder();
export const anyNumber = new NumberDecoder(false);

/** Most values are of these kinds. Answering for them here spares a call that cannot be inlined. */
export function needsNoReading(decoder: Decoder, input: unknown): boolean {
  if (decoder === anyString) return typeof input === "string";
  if (decoder === anyNumber) return Number.isFinite(input);
  return decoder === booleanDecoder && typeof input === "boolean";
}
