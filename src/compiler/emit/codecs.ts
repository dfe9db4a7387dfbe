import { codecOf, type Direction, type Term } from "../model/shape-calls.ts";
import { childrenOf, identityOf } from "../model/shape-queries.ts";
import { Survey } from "../model/shape-survey.ts";
import type { Shape } from "../model/shape.ts";
import { printType, type Side } from "./codec-types.ts";
import { literal, objectOf } from "./printer.ts";

/** What the emitter needs of the file that it writes into. */
export interface Names {
  runtime(name: Direction): string;
  runtimeType(name: "Decoder" | "Encoder" | "Json"): string;
  /** Claims a top-level name. */
  unique(wanted: string): string;
}

/** Writes the codecs of one file. A named or shared type becomes one constant. */
export class CodecEmitter {
  readonly #statements: string[] = [];
  readonly #decoders: Codecs;
  readonly #encoders: Codecs;

  constructor(names: Names) {
    this.#decoders = new Codecs("decode", names, this.#statements);
    this.#encoders = new Codecs("encode", names, this.#statements);
  }

  decoder(shape: Shape): string {
    return this.#decoders.root(shape);
  }

  encoder(shape: Shape): string {
    return this.#encoders.root(shape);
  }

  /** The type of the JSON that a decoder takes. */
  sentType(shape: Shape): string {
    return this.#decoders.jsonType(shape);
  }

  /** The type of the JSON that an encoder gives. */
  encodedType(shape: Shape): string {
    return this.#encoders.jsonType(shape);
  }

  /** The constants and types that the expressions so far refer to. */
  declarations(): string {
    return this.#statements.join("\n\n");
  }
}

/** Below these sizes, a constant would be harder to read than the call that it stands for. */
const smallestNamed = 3;
const smallestShared = 12;

/** `tsc` spells inferred types out in declaration files, and gives up on huge ones. */
const largestInferred = 200;

/** Calls that nest much deeper overflow the formatter's stack. */
const tallestInlined = 20;

/** The type of the value, then that of its JSON. */
const sides: Record<Direction, [Side, Side]> = {
  decode: ["decoded", "sent"],
  encode: ["accepted", "encoded"],
};

interface Declared {
  readonly constant: string;
  /** Where it has written types: of the value, and of its JSON. */
  readonly types?: readonly [string, string];
}

class Codecs {
  readonly #direction: Direction;
  readonly #names: Names;
  readonly #statements: string[];
  readonly #survey = new Survey();
  readonly #sizes = new Map<object, number>();
  readonly #heights = new Map<object, number>();
  readonly #declared = new Map<object, Declared>();
  readonly #written = new Set<object>();
  readonly #byCode = new Map<string, string>();
  readonly #pending: Shape[] = [];

  constructor(direction: Direction, names: Names, statements: string[]) {
    this.#direction = direction;
    this.#names = names;
    this.#statements = statements;
  }

  root(shape: Shape): string {
    this.#survey.add(shape);
    const code = this.#use(shape);
    while (this.#pending.length > 0) this.#use(this.#pending.pop()!);
    return code;
  }

  jsonType(shape: Shape): string {
    return this.#nameOfType(shape, 1) ?? this.#printType(shape, 1);
  }

  #printType(shape: Shape, index: 0 | 1): string {
    return printType(shape, sides[this.#direction][index], {
      json: () => this.#names.runtimeType("Json"),
      named: (inner) => this.#nameOfType(inner, index),
    });
  }

  #nameOfType(shape: Shape, index: 0 | 1): string | undefined {
    return this.#needsTypes(shape) ? this.#typed(shape).types![index] : undefined;
  }

  #print(term: Term): string {
    if ("shape" in term) return this.#use(term.shape);
    if ("json" in term) return literal(term.json);
    if ("list" in term) return `[${term.list.map((item) => this.#print(item)).join(", ")}]`;
    if ("fields" in term) return objectOf(term.fields.map(([key, of]) => [key, this.#print(of)]));
    if ("later" in term) {
      this.#pending.push(term.later);
      return `() => ${this.#typed(term.later).constant}`;
    }
    const terms = term.terms.map((each) => this.#print(each));
    const callee = `${this.#names.runtime(this.#direction)}.${term.call}`;
    // What is inside a function costs a server's start next to nothing.
    const defers = term.call === "object" && terms[0] !== objectOf([]);
    return defers ? `${callee}(() => (${terms[0]}))` : `${callee}(${terms.join(", ")})`;
  }

  #use(shape: Shape): string {
    if (this.#needsTypes(shape)) return this.#declareTyped(shape);
    const known = this.#declared.get(identityOf(shape));
    if (known) return known.constant;
    const code = this.#print(codecOf(shape, this.#direction));
    const least = shape.name ? smallestNamed : this.#survey.isShared(shape) && smallestShared;
    const isWorthAName = least && this.#size(shape) >= least;
    if (!isWorthAName && this.#height(shape) <= tallestInlined) return code;
    const constant = this.#byCode.getOrInsertComputed(`${shape.name} ${code}`, () => {
      const name = this.#constantName(shape);
      this.#statements.push(`const ${name} = ${code};`);
      return name;
    });
    this.#declared.set(identityOf(shape), { constant });
    return constant;
  }

  #needsTypes(shape: Shape): boolean {
    const known = this.#declared.get(identityOf(shape));
    if (known) return known.types !== undefined;
    if (this.#survey.isRecursive(shape)) return true;
    return this.#survey.isShared(shape) && this.#size(shape) > largestInferred;
  }

  #declareTyped(shape: Shape): string {
    const { constant, types } = this.#typed(shape);
    if (this.#written.has(identityOf(shape))) return constant;
    this.#written.add(identityOf(shape));
    const code = this.#print(codecOf(shape, this.#direction));
    // Exported, since a declaration file for `server.ts` has to name them.
    for (const index of [0, 1] as const)
      this.#statements.push(`export type ${types![index]} = ${this.#printType(shape, index)};`);
    const codec = this.#names.runtimeType(this.#direction === "decode" ? "Decoder" : "Encoder");
    this.#statements.push(`const ${constant}: ${codec}<${types!.join(", ")}> = ${code};`);
    return constant;
  }

  #typed(shape: Shape): Declared {
    return this.#declared.getOrInsertComputed(identityOf(shape), () => {
      const name = (shape.name ?? "Shared").replace(/^./, (first) => first.toUpperCase());
      const stem = name + (this.#direction === "decode" ? "Input" : "Result");
      const types = [this.#names.unique(stem), this.#names.unique(`${stem}Json`)] as const;
      return { constant: this.#constantName(shape), types };
    });
  }

  #constantName({ name = "shared" }: Shape): string {
    const stem = name.replace(/^\p{Lu}+(?!\p{Ll})|^./u, (start) => start.toLowerCase());
    return this.#names.unique(stem + (this.#direction === "decode" ? "Decoder" : "Encoder"));
  }

  /** How deep its calls nest, once its parts are written. */
  #height(shape: Shape): number {
    if (this.#declared.has(identityOf(shape))) return 0;
    return this.#heights.getOrInsertComputed(identityOf(shape), () =>
      childrenOf(shape).reduce((most, child) => Math.max(most, this.#height(child) + 1), 1),
    );
  }

  /** How many parts its inferred type has. */
  #size(shape: Shape): number {
    return this.#sizes.getOrInsertComputed(identityOf(shape), () =>
      childrenOf(shape).reduce(
        (sum, child) => sum + (this.#needsTypes(child) ? 1 : this.#size(child)),
        shape.kind === "literal" ? shape.values.length : 1,
      ),
    );
  }
}
