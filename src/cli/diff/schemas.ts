// An input may only come to accept more. An output may only come to vary less, with no new field.
import { membersOf } from "../../compiler/model/manifest.ts";
import { alternativesOf, describeBranch, fieldOf, kindOf, matcher, outlineOf } from "./branches.ts";
import type { Alternatives, Literal, Schema } from "./branches.ts";
import { breaking, describeEdit, exposure, safe, without } from "./change.ts";
import type { Difference } from "./change.ts";
import { compareConstraints } from "./constraints.ts";

export type Direction = "input" | "output";

const anything: Schema = {};

export function compareSchemas(before: Schema, after: Schema, direction: Direction): Difference[] {
  return [...new Comparison(before, after, direction).values(before, after, "")];
}

class Comparison {
  readonly #before: Schema;
  readonly #after: Schema;
  readonly #isInput: boolean;
  /** A recursive or shared type is compared once, where it is first met. */
  readonly #seen = new Map<Schema, Set<Schema>>();

  constructor(before: Schema, after: Schema, direction: Direction) {
    this.#before = before;
    this.#after = after;
    this.#isInput = direction === "input";
  }

  *values(before: Schema, after: Schema, path: string): Generator<Difference> {
    const place = this.#place(path);
    yield* compareNotes(before, after, place);
    const old = alternativesOf(before, this.#before);
    const current = alternativesOf(after, this.#after);
    const { pairs, lost, gained } = align(old, current, this.#isInput);

    if (lost.length > 0) {
      const words = lost.map(describe).join(", ");
      yield this.#isInput
        ? breaking(`${place} no longer accepts ${words}`)
        : safe(`${place} is no longer ${words}`);
    }
    if (gained.length > 0) {
      const words = gained.map(describe).join(", ");
      const judge = gained.some(holdsFields) ? exposure : breaking;
      yield this.#isInput
        ? safe(`${place} now accepts ${words}`)
        : judge(`${place} may now be ${words}`);
    }
    for (const [was, is] of pairs) yield* this.#branches(was, is, path);
  }

  *#branches(before: Schema, after: Schema, path: string): Generator<Difference> {
    const partners = this.#seen.getOrInsert(before, new Set());
    if (partners.has(after)) return;
    partners.add(after);

    for (const { message, narrows, widens } of compareConstraints(before, after)) {
      const judge = (this.#isInput ? narrows : widens) ? breaking : safe;
      yield judge(`${this.#place(path)}: ${message}`);
    }
    if (after.type === "array") yield* this.#items(before, after, path);
    if (after.type === "object") {
      const names = Object.keys({ ...before.properties, ...after.properties });
      for (const name of names) yield* this.#field(before, after, name, within(path, name));
      yield* this.#otherKeys(before, after, path);
    }
  }

  *#items(before: Schema, after: Schema, path: string): Generator<Difference> {
    if (!after.positions || outlineOf(before) !== outlineOf(after)) {
      return yield* this.values(before.items ?? anything, after.items ?? anything, `${path}[]`);
    }
    for (const index of after.positions.keys()) {
      yield* this.values(itemAt(before, index), itemAt(after, index), `${path}[${index}]`);
    }
  }

  *#field(before: Schema, after: Schema, name: string, path: string): Generator<Difference> {
    const place = this.#place(path);
    const was = fieldOf(before, name) ?? otherKeysOf(before);
    const is = fieldOf(after, name) ?? otherKeysOf(after);
    const [wasRequired, isRequired] = [before, after].map((it) => !!it.required?.includes(name));

    if (!is) {
      yield breaking(`${place} was removed`);
    } else if (!was && !this.#isInput) {
      yield exposure(`${place} now leaves the server`);
    } else if (!was) {
      yield isRequired ? breaking(`${place} is new, and required`) : safe(`${place} is new`);
    } else {
      if (wasRequired !== isRequired) {
        const judge = isRequired === this.#isInput ? breaking : safe;
        yield judge(`${place} is now ${isRequired ? "required" : "optional"}`);
      }
      yield* this.values(was, is, path);
    }
  }

  *#otherKeys(before: Schema, after: Schema, path: string): Generator<Difference> {
    const place = this.#place(path);
    const [was, is] = [otherKeysOf(before), otherKeysOf(after)];
    if (was && is) {
      yield* this.values(before.keys ?? anything, after.keys ?? anything, within(path, "(key)"));
      yield* this.values(was, is, within(path, "*"));
    } else if (was) {
      yield breaking(`${place} now has only its named keys`);
    } else if (is) {
      yield (this.#isInput ? safe : exposure)(`${place} may now have any key`);
    }
  }

  #place(path: string): string {
    if (this.#isInput) return path ? `argument \`${path}\`` : "the input";
    return path ? `result field \`${path}\`` : "the result";
  }
}

function* compareNotes(before: Schema, after: Schema, place: string): Generator<Difference> {
  const [was, is] = [before, after].map((it) => JSON.stringify(it["default"]) ?? "none");
  if (before["typeWords"] !== after["typeWords"]) {
    const edit = describeEdit("what tells its type", before["typeWords"], after["typeWords"]);
    yield breaking(`${place} may have a new type: ${edit}`);
  } else if (was !== is) {
    yield safe(`${place}: default changed from ${was} to ${is}`);
  } else if (before.description !== after.description) {
    yield safe(`${place} has a new description`);
  }
}

function itemAt({ items = anything, positions }: Schema, index: number): Schema {
  const members = membersOf(items);
  const anyOf = positions?.[index]?.takes.map((each) => members[each] ?? anything) ?? [];
  return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? anything);
}

type Alternative = Schema | Literal;

interface Alignment {
  readonly pairs: readonly (readonly [before: Schema, after: Schema])[];
  readonly lost: readonly Alternative[];
  readonly gained: readonly Alternative[];
}

/** Whatever is sent (old inputs, new outputs) needs a partner among what the receiver expects. */
function align(before: Alternatives, after: Alternatives, isInput: boolean): Alignment {
  const [sent, expected] = isInput ? [before, after] : [after, before];
  const inUnion = sent.branches.length > 1 || expected.branches.length > 1;
  const partnerOf = matcher(expected.branches, { inUnion });
  const pairs = sent.branches.flatMap((branch) => {
    const partner = partnerOf(branch);
    return partner ? [[branch, partner] as const] : [];
  });

  const paired = new Set(pairs.flat());
  const unmatched = (side: Alternatives, other: Alternatives): Alternative[] => {
    if (other.branches.some((branch) => kindOf(branch) === "any")) return [];
    const literals = without(side.literals, other.literals);
    return [
      ...literals.filter((literal) => !other.branches.some((it) => admits(it, literal))),
      ...side.branches.filter((branch) => !paired.has(branch)),
    ];
  };
  return {
    pairs: isInput ? pairs : pairs.map(([is, was]) => [was, is]),
    lost: unmatched(before, after),
    gained: unmatched(after, before),
  };
}

function admits(branch: Schema, literal: Literal): boolean {
  if (kindOf(branch) !== typeof literal) return false;
  if (typeof literal === "boolean") return true;
  const exact =
    typeof literal === "string"
      ? { type: "string", minLength: literal.length, maxLength: literal.length }
      : {
          type: Number.isInteger(literal) ? "integer" : "number",
          minimum: literal,
          maximum: literal,
        };
  return !compareConstraints(exact, branch).some(({ narrows }) => narrows);
}

function describe(alternative: Alternative): string {
  return typeof alternative === "object"
    ? describeBranch(alternative)
    : JSON.stringify(alternative);
}

function holdsFields(alternative: Alternative): boolean {
  return typeof alternative === "object" && /^(object|array|any)$/.test(kindOf(alternative));
}

/** The schema of an object's unnamed keys, where it may have any. */
function otherKeysOf({ properties, additionalProperties }: Schema): Schema | undefined {
  return additionalProperties ?? (properties ? undefined : anything);
}

function within(path: string, name: string): string {
  return path ? `${path}.${name}` : name;
}
