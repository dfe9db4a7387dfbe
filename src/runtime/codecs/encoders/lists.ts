import type { Encoder } from "../codec.ts";
import { misfit } from "../misfit.ts";
import { type Positions, positionsOf } from "../positions.ts";
import { withRules } from "../wording.ts";
import { isAlreadyJson } from "./scalars.ts";
import type { Writing } from "./writing.ts";

export class ArrayEncoder implements Encoder<unknown, never> {
  readonly item: Encoder;

  constructor(item: Encoder) {
    this.item = item;
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    if (!this.takes(value)) return pass.refuse(this, value);
    if (room === 0) return pass.refuseDepth();
    // The copy is made at its full size at once, and then overwritten.
    const items = [...(value as Iterable<unknown>)];
    for (let index = 0; index < items.length; index++) {
      if (isAlreadyJson(this.item, items[index])) continue;
      const json = this.item.write(items[index], pass, room - 1);
      if (json === misfit) return pass.within(index);
      items[index] = json;
    }
    return items;
  }

  takes(value: unknown): boolean {
    return Array.isArray(value);
  }

  expected(): string {
    return "an array";
  }
}

export class SetEncoder extends ArrayEncoder {
  override takes(value: unknown): boolean {
    return value instanceof Set;
  }

  override expected(): string {
    return "a Set";
  }
}

export class TupleEncoder implements Encoder<unknown, never> {
  private readonly positions: Positions<Encoder>;

  constructor(items: readonly Encoder[]) {
    this.positions = positionsOf(items);
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    if (!this.takes(value)) return pass.refuse(this, value);
    if (room === 0) return pass.refuseDepth();
    const items = [...value];
    while (items.length > this.positions.least && items.at(-1) === undefined) items.pop();
    for (const [index, item] of items.entries()) {
      items[index] = this.positions.at(index, items.length).write(item, pass, room - 1);
      if (items[index] === misfit) return pass.within(index);
    }
    return items;
  }

  takes(value: unknown): value is unknown[] {
    const { least, most } = this.positions;
    return Array.isArray(value) && value.length >= least && value.length <= most;
  }

  expected(): string {
    const { least, most } = this.positions;
    return withRules("an array", { minItems: least, ...(most < Infinity && { maxItems: most }) });
  }
}
