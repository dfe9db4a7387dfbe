import type { Decoder } from "../codec.ts";
import { all, type NumberRules, withRules } from "../wording.ts";
import type { Reading } from "./reading.ts";

export class NumberDecoder implements Decoder<number, number> {
  private readonly whole: boolean;
  private readonly rules: NumberRules | undefined;

  constructor(whole: boolean, rules?: NumberRules) {
    this.whole = whole;
    this.rules = rules;
  }

  read(input: unknown, pass: Reading): unknown {
    const value = pass.repairs && typeof input === "string" ? exactNumber(input) : input;
    if (typeof value !== "number" || !Number.isFinite(value)) return pass.refuse(this, input);
    // Past 2⁵³ the digits that were sent are already lost.
    if (this.whole && !Number.isSafeInteger(value)) {
      if (!Number.isInteger(value)) return pass.refuse(this, input);
      return pass.report(`an integer within ±${Number.MAX_SAFE_INTEGER}`, String(value));
    }
    return !this.rules || obeys(value, this.rules) ? value : pass.refuse(this, input);
  }

  expected(): string {
    return withRules(this.whole ? "an integer" : "a number", this.rules ?? {});
  }
}

function obeys(value: number, rules: NumberRules): boolean {
  return (
    value >= (rules.minimum ?? -Infinity) &&
    value <= (rules.maximum ?? Infinity) &&
    value > (rules.exclusiveMinimum ?? -Infinity) &&
    value < (rules.exclusiveMaximum ?? Infinity) &&
    (rules.multipleOf === undefined || all(rules.multipleOf).every((by) => divides(by, value)))
  );
}

/** The number that the text spells, where no digit is lost on the way. */
export function exactNumber(text: string): number | undefined {
  const value = Number(text);
  const written = text.length <= 400 && decimal(text);
  const held = decimal(String(value));
  const same = written && held && written.digits === held.digits && written.power === held.power;
  return same ? value : undefined;
}

/** In decimal, as JSON means it: 0.07 is a multiple of 0.01, though not in floating point. */
function divides(step: number, value: number): boolean {
  if (Number.isSafeInteger(step) && Number.isSafeInteger(value)) return value % step === 0;
  const remainder = millionths(value) % millionths(step);
  if (!Number.isNaN(remainder)) return remainder === 0;
  const [a, b] = [decimal(String(value))!, decimal(String(step))!];
  const scaled = ({ digits, power }: Decimal): bigint =>
    BigInt(digits) * 10n ** BigInt(power - Math.min(a.power, b.power));
  return scaled(a) % scaled(b) === 0n;
}

/** `NaN` where that is no whole number of up to 15 digits, which floating point holds exactly. */
function millionths(value: number): number {
  const count = Math.round(value * 1e6);
  return Math.abs(count) < 1e15 && count / 1e6 === value ? count : NaN;
}

interface Decimal {
  /** With no sign, and no zeros at either end. */
  readonly digits: string;
  readonly power: number;
}

function decimal(text: string): Decimal | undefined {
  const match = /^-?(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text);
  if (!match) return undefined;
  const [, whole = "", fraction = "", exponent = "0"] = match;
  const padded = (whole + fraction).replace(/^0+/, "");
  const digits = padded.replace(/0+$/, "");
  const power = Number(exponent) - fraction.length + padded.length - digits.length;
  return { digits, power: digits === "" ? 0 : power };
}
