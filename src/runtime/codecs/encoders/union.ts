import type { Encoder } from "../codec.ts";
import { Discriminant } from "../discriminant.ts";
import { isRecord } from "../json.ts";
import { misfit } from "../misfit.ts";
import { describeEither } from "../wording.ts";
import { ArrayEncoder, TupleEncoder } from "./lists.ts";
import { hidingWeight, MapEncoder, ObjectEncoder } from "./objects.ts";
import { isAlreadyJson, LiteralEncoder } from "./scalars.ts";
import { LazyEncoder, SerializedEncoder } from "./wrappers.ts";
import type { Writing } from "./writing.ts";

interface Branches {
  readonly scalars: readonly Encoder[];
  readonly collections: readonly Encoder[];
  readonly objects: Discriminant<ObjectEncoder>;
  /** What the branches with `toJSON` return. */
  readonly serialized: Encoder | undefined;
  readonly all: readonly Encoder[];
}

export class UnionEncoder implements Encoder<unknown, never> {
  private readonly members: readonly Encoder[];
  private sorted: Branches | undefined;

  constructor(members: readonly Encoder[]) {
    this.members = members;
  }

  write(value: unknown, pass: Writing, room: number): unknown {
    const { scalars, collections, objects, serialized } = this.branches;
    for (const branch of scalars) {
      if (isAlreadyJson(branch, value)) return value;
      if (branch.takes(value)) return branch.write(value, pass, room);
    }
    if (typeof value !== "object" || value === null) {
      // Only now may 0 or 1 pass for a boolean.
      const json = firstFit(scalars, value, pass, room);
      return json === misfit ? pass.refuse(this, value) : json;
    }
    if (serialized?.takes(value)) {
      const json = serialized.write(value, pass, room);
      // A row from an ORM has a `toJSON` that its declared type may not mention.
      const isClaimed = (): boolean =>
        isRecord(value) && objects.select(value).some((branch) => branch.claim(value) >= 1);
      if (json !== misfit || pass.tooDeep || !isClaimed()) return json;
    }
    const isPlain = isRecord(value) && !(value instanceof Map || value instanceof Set);
    const branches = isPlain
      ? strongest(objects.select(value), value)
      : collections.filter((branch) => branch.takes(value));
    if (branches.length === 1) return branches[0]!.write(value, pass, room);
    if (branches.length > 1) {
      return pass.once(this, value, () => fullest(branches, value, pass, room));
    }
    if (!isPlain || objects.key === undefined) return pass.refuse(this, value);
    pass.refuse(new LiteralEncoder(objects.values), value[objects.key]);
    return pass.within(objects.key);
  }

  takes(value: unknown): boolean {
    return this.branches.all.some((branch) => branch.takes(value));
  }

  expected(): string {
    return describeEither(this.branches.all);
  }

  private get branches(): Branches {
    return (this.sorted ??= sort(
      this.members.flatMap((member) => {
        const target = member instanceof LazyEncoder ? member.target() : member;
        return target instanceof UnionEncoder ? target.branches.all : [target];
      }),
    ));
  }
}

function sort(all: readonly Encoder[]): Branches {
  const groups = Object.groupBy(all, (branch) => {
    if (branch instanceof SerializedEncoder) return "serialized";
    const isList = branch instanceof ArrayEncoder || branch instanceof TupleEncoder;
    if (isList || branch instanceof MapEncoder) return "collections";
    return branch instanceof ObjectEncoder ? "objects" : "scalars";
  });
  const returned = groups.serialized?.map((branch) => (branch as SerializedEncoder).json);
  return {
    all,
    scalars: groups.scalars ?? [],
    collections: groups.collections ?? [],
    objects: new Discriminant((groups.objects ?? []) as ObjectEncoder[]),
    serialized: returned && new SerializedEncoder(new UnionEncoder(returned)),
  };
}

/** The branches that declare most of the value's keys. A record stays, in case they do not fit. */
function strongest(
  branches: readonly ObjectEncoder[],
  value: Record<string, unknown>,
): readonly Encoder[] {
  if (branches.length <= 1) return branches;
  const claims = branches.map((branch) => ({ branch, claim: branch.claim(value) }));
  let most = -Infinity;
  for (const { branch, claim } of claims) if (!branch.rest) most = Math.max(most, claim);
  const hides = most >= hidingWeight;
  return claims
    .filter(({ branch, claim }) => claim >= most || (branch.rest && claim >= 0 && !hides))
    .sort((a, b) => b.claim - a.claim)
    .map(({ branch }) => branch);
}

function firstFit(branches: readonly Encoder[], value: unknown, pass: Writing, room: number) {
  for (const branch of branches) {
    const json = branch.write(value, pass, room);
    if (json !== misfit) return json;
  }
  return misfit;
}

/**
 * Of the branches that look alike from outside, as `A[]` and `B[]` do, the one that keeps most of
 * the value; but before all, one that hides part of it.
 */
function fullest(branches: readonly Encoder[], value: unknown, pass: Writing, room: number) {
  const before = pass.kept;
  let best: { json: unknown; kept: number } | undefined;
  let failure;
  for (const branch of branches) {
    pass.kept = 0;
    const json = branch.write(value, pass, room);
    if (pass.tooDeep) return misfit;
    if (json === misfit) failure ??= pass.failure;
    else if (!best || pass.kept > best.kept) best = { json, kept: pass.kept };
  }
  pass.kept = before + (best?.kept ?? 0);
  if (best) return best.json;
  pass.failure = failure!;
  return misfit;
}
