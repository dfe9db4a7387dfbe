import type { Decoder } from "../codec.ts";
import { anyDepth } from "../depth.ts";
import { Discriminant } from "../discriminant.ts";
import { isRecord } from "../json.ts";
import { misfit } from "../misfit.ts";
import { describeEither } from "../wording.ts";
import { fingerprint } from "./fingerprint.ts";
import { ArrayDecoder } from "./lists.ts";
import { ObjectDecoder } from "./objects.ts";
import type { Reading } from "./reading.ts";
import { LiteralDecoder } from "./scalars.ts";
import { LazyDecoder } from "./slot.ts";

interface Branches {
  readonly scalars: readonly Decoder[];
  readonly arrays: readonly Decoder[];
  readonly objects: Discriminant<ObjectDecoder>;
  readonly hasContainers: boolean;
}

export class UnionDecoder implements Decoder<never, never> {
  private readonly members: readonly Decoder[];
  private sorted: Branches | undefined;

  constructor(members: readonly Decoder[]) {
    this.members = members;
  }

  read(input: unknown, pass: Reading, room: number): unknown {
    const { scalars, arrays, objects, hasContainers } = (this.sorted ??= this.sort());
    if (typeof input !== "object" || input === null) {
      const value = choose(scalars, input, pass.quiet, room);
      if (value !== misfit) return value;
      return hasContainers ? pass.readText(this, input) : pass.refuse(this, input);
    }
    const branches = isRecord(input) ? objects.select(input) : arrays;
    if (branches.length === 1) return branches[0]!.read(input, pass, room);
    const value = this.chooseOnce(branches, input, pass.quiet, room);
    return value === misfit && pass.wantsMore ? this.explain(branches, input, pass) : value;
  }

  expected(): string {
    return describeEither(this.flatten());
  }

  private flatten(): Decoder[] {
    return this.members.flatMap((member) => {
      const target = member instanceof LazyDecoder ? member.target() : member;
      return target instanceof UnionDecoder ? target.flatten() : [target];
    });
  }

  private sort(): Branches {
    const members = this.flatten();
    const arrays = members.filter((member) => member instanceof ArrayDecoder);
    const objects = members.filter((member) => member instanceof ObjectDecoder);
    const scalars = members.filter(
      (member) => !(member instanceof ArrayDecoder || member instanceof ObjectDecoder),
    );
    const hasContainers = scalars.length < members.length;
    return { scalars, arrays, objects: new Discriminant(objects), hasContainers };
  }

  private chooseOnce(
    branches: readonly Decoder[],
    input: object,
    pass: Reading,
    room: number,
  ): unknown {
    return pass
      .resultsOf(this)
      .getOrInsertComputed(input, () => choose(branches, input, pass, room));
  }

  /** Lists the problems of the branch that the caller most likely meant. */
  private explain(branches: readonly Decoder[], input: object, pass: Reading): typeof misfit {
    const { key, values } = this.sorted!.objects;
    if (!isRecord(input) || branches.length > 0) {
      const likeness = (branch: Decoder): number =>
        branch instanceof ObjectDecoder && isRecord(input) ? branch.likeness(input) : 0;
      const [best] = branches.toSorted((a, b) => likeness(b) - likeness(a));
      const isClear = best && (!isRecord(input) || likeness(best) > 0);
      if (isClear && best.read(input, pass, anyDepth) === misfit) return misfit;
    } else if (key !== undefined) {
      if (pass.child(key, new LiteralDecoder(values), input[key], anyDepth) === misfit)
        return misfit;
    }
    return pass.refuse(this, input);
  }
}

/** The first branch that fits as sent; or else a repair, where all that succeed agree. */
function choose(
  branches: readonly Decoder[],
  input: unknown,
  pass: Reading,
  room: number,
): unknown {
  for (const branch of branches) {
    const value = branch.read(input, pass.exact, room);
    if (value !== misfit) return value;
  }
  if (!pass.repairs) return misfit;
  const readings = branches
    .map((branch) => branch.read(input, pass, room))
    .filter((v) => v !== misfit);
  const agree = readings.length === 1 || new Set(readings.map(fingerprint)).size === 1;
  return agree ? readings[0] : misfit;
}
