import type { Decoder, Problem } from "../codec.ts";
import { anyDepth, nestsWithin } from "../depth.ts";
import { misfit } from "../misfit.ts";
import { describeInput, formatPath } from "../wording.ts";

export const mostProblems = 20;

/** How deep the value in JSON text may nest, and how many times such text may hold more of it. */
const deepestText = 64;
const mostTextsInTexts = 3;

/** `inPlace` and `copy` take only what fits as it was sent. */
type Manner = "inPlace" | "copy" | "repair";

/**
 * One pass over an input. The first is exact and stops at a misfit. Only then comes one that
 * repairs, and keeps the path so that it can list what is still wrong.
 */
export class Reading {
  /** What needs no conversion is given as it is, and not as a copy. */
  readonly inPlace: boolean;
  readonly repairs: boolean;
  readonly problems: Problem[] | undefined;
  /** The object to which a host may have added keys. */
  readonly root: unknown;
  private path: (string | number)[] | undefined;
  private openTexts = 0;
  private plainer: Reading | undefined;
  private memory: Map<Decoder, Map<unknown, unknown>> | undefined;

  constructor(manner: Manner, problems?: Problem[], root?: unknown) {
    this.inPlace = manner === "inPlace";
    this.repairs = manner === "repair";
    this.problems = problems;
    this.root = root;
  }

  /** The same pass, without a list of problems: for trying a branch. */
  get quiet(): Reading {
    return this.problems ? (this.plainer ??= new Reading("repair")) : this;
  }

  get exact(): Reading {
    return this.repairs ? (this.quiet.plainer ??= new Reading("copy")) : this;
  }

  /** Whether to go on after a misfit. One problem past the limit shows that there are more. */
  get wantsMore(): boolean {
    return this.problems !== undefined && this.problems.length <= mostProblems;
  }

  child(step: string | number, decoder: Decoder, input: unknown, room: number): unknown {
    if (!this.problems) return decoder.read(input, this, room);
    (this.path ??= []).push(step);
    const value = decoder.read(input, this, room);
    this.path.pop();
    return value;
  }

  refuse(decoder: Decoder, input: unknown, step?: string | number): typeof misfit {
    return this.wantsMore ? this.report(decoder.expected(), describeInput(input), step) : misfit;
  }

  report(expected: string, received: string, step?: string | number): typeof misfit {
    if (!this.wantsMore) return misfit;
    const path = formatPath([...(this.path ?? []), ...(step === undefined ? [] : [step])]);
    this.problems?.push({ path, expected, received });
    return misfit;
  }

  /** For input that is no object or array, where one is due: it may be one as JSON text. */
  readText(decoder: Decoder, input: unknown): unknown {
    const parsed = this.repairs && this.openTexts < mostTextsInTexts && parseContainer(input);
    if (!parsed) return this.refuse(decoder, input);
    this.openTexts++;
    const value = decoder.read(parsed, this, anyDepth);
    this.openTexts--;
    return value;
  }

  /** What a union has made of each input. Without it, nested unions take exponential time. */
  resultsOf(union: Decoder): Map<unknown, unknown> {
    return (this.memory ??= new Map()).getOrInsertComputed(union, () => new Map());
  }
}

export function parseContainer(input: unknown): object | undefined {
  if (typeof input !== "string" || !/^\s*[[{]/.test(input)) return undefined;
  try {
    const parsed = JSON.parse(input) as object;
    return nestsWithin(parsed, deepestText) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
