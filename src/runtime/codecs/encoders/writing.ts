import type { Encoder, Problem } from "../codec.ts";
import { misfit } from "../misfit.ts";
import { describeKind, formatPath } from "../wording.ts";

interface Failure {
  readonly expected: string;
  readonly received: string;
  /** The path, outermost step first. Each container adds its step on the way out. */
  readonly path?: Step | undefined;
}

interface Step {
  readonly name: string | number;
  readonly next: Step | undefined;
}

const noFailure: Failure = { expected: "", received: "" };

/** One pass over a result. It stops at the first misfit, so each getter runs about once. */
export class Writing {
  /** The JSON will be serialized, and not read. */
  readonly onlyForText: boolean;
  failure = noFailure;
  /** No other branch of a union can help. */
  tooDeep = false;
  /** A score of the fields that were kept, by which a union compares its branches. */
  kept = 0;
  private readonly maxDepth: number;
  private memory: Map<Encoder, Map<unknown, Attempt>> | undefined;

  constructor(maxDepth: number, onlyForText: boolean) {
    this.onlyForText = onlyForText;
    this.maxDepth = maxDepth;
  }

  refuse(encoder: Encoder, value: unknown): typeof misfit {
    this.failure = { expected: encoder.expected(), received: describeKind(value) };
    return misfit;
  }

  refuseDepth(): typeof misfit {
    const expected = `at most ${this.maxDepth} levels of nesting`;
    this.failure = { expected, received: "a value that nests deeper, or holds itself" };
    this.tooDeep = true;
    return misfit;
  }

  /** Passes on the misfit of a child. */
  within(name: string | number): typeof misfit {
    this.failure = { ...this.failure, path: { name, next: this.failure.path } };
    return misfit;
  }

  /** Runs `write` once for each union and value. Without it, nested unions take exponential time. */
  once(union: Encoder, value: unknown, write: () => unknown): unknown {
    const attempts = (this.memory ??= new Map()).getOrInsertComputed(union, () => new Map());
    const before = this.kept;
    const attempt: Attempt = attempts.get(value) ?? {
      json: write(),
      failure: this.failure,
      kept: this.kept - before,
    };
    attempts.set(value, attempt);
    this.kept = before + attempt.kept;
    this.failure = attempt.failure;
    return attempt.json;
  }

  problem(): Problem {
    const { expected, received, path } = this.failure;
    const steps = [];
    for (let step = path; step; step = step.next) steps.push(step.name);
    const shown = this.tooDeep ? `${formatPath(steps.slice(0, 8))}…` : formatPath(steps);
    return { path: shown, expected, received };
  }
}

interface Attempt {
  readonly json: unknown;
  readonly failure: Failure;
  readonly kept: number;
}
