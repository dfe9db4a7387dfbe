import type { Decoder } from "../codec.ts";
import { misfit } from "../misfit.ts";
import { type Positions, positionsOf } from "../positions.ts";
import { type ListRules, withRules } from "../wording.ts";
import { fingerprint } from "./fingerprint.ts";
import type { Reading } from "./reading.ts";
import { anyDecoder, needsNoReading } from "./scalars.ts";

const noRules: ListRules = {};

export class ArrayDecoder implements Decoder<never, never> {
  private readonly item: Decoder;
  private readonly rules: ListRules;

  constructor(item: Decoder, rules = noRules) {
    this.item = item;
    this.rules = rules;
  }

  read(input: unknown, pass: Reading, room: number): unknown {
    if (!Array.isArray(input)) return pass.readText(this, input);
    const { minItems = 0, maxItems = Infinity, uniqueItems } = this.rules;
    if (input.length < minItems || input.length > maxItems) return pass.refuse(this, input);
    if (room === 0) return misfit;
    let items: unknown[] = pass.inPlace ? input : [...input];
    let fits = true;
    for (let index = 0; index < items.length; index++) {
      const sent = items[index];
      const decoder = this.itemAt(index, items.length);
      if (needsNoReading(decoder, sent)) continue;
      const item = pass.child(index, decoder, sent, room - 1);
      if (item === misfit) {
        if (!pass.wantsMore) return misfit;
        fits = false;
      } else if (item !== sent) {
        if (items === input) items = [...input];
        items[index] = item;
      }
    }
    return fits && (!uniqueItems || areUnique(items, pass)) ? this.finish(items) : misfit;
  }

  expected(): string {
    return withRules("an array", this.rules);
  }

  protected itemAt(_index: number, _length: number): Decoder {
    return this.item;
  }

  protected finish(items: unknown[]): unknown {
    return items;
  }
}

export class SetDecoder extends ArrayDecoder {
  protected override finish(items: unknown[]): unknown {
    return new Set(items);
  }
}

export class TupleDecoder extends ArrayDecoder {
  private readonly positions: Positions<Decoder>;

  constructor(items: readonly Decoder[], rules = noRules) {
    const positions = positionsOf(items);
    const most = Math.min(positions.most, rules.maxItems ?? Infinity);
    const minItems = Math.max(positions.least, rules.minItems ?? 0);
    super(anyDecoder, { ...rules, minItems, ...(most < Infinity && { maxItems: most }) });
    this.positions = positions;
  }

  protected override itemAt(index: number, length: number): Decoder {
    return this.positions.at(index, length);
  }
}

function areUnique(items: readonly unknown[], pass: Reading): boolean {
  const seen = new Map<string, number>();
  return items.every((item, index) => {
    const first = seen.getOrInsert(fingerprint(item), index);
    if (first !== index) pass.report("no duplicates", `the same as item ${first}`, index);
    return first === index;
  });
}
