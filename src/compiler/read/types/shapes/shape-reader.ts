// Turns a type into its shape, once for each type. The checker has already worked out mapped,
// conditional, generic and inferred types, so only the kinds that it leaves are handled.
import type { Shape } from "../../../model/shape.ts";
import type { ts } from "../../typescript.ts";
import type { Resolution } from "../resolution.ts";
import { neverShape, type Place, type Session } from "../session.ts";
import { applyTypeComments } from "../tags/type-comments.ts";
import { WrittenTypes } from "../written/annotations.ts";
import { settle } from "../written/untraced.ts";
import type { Written } from "../written/written.ts";
import { readObject } from "./objects.ts";
import { readKnown } from "./platform.ts";
import { readPrimitive } from "./primitives.ts";
import { readUnion } from "./unions.ts";

const limits = { variants: 50, depth: 200, types: 10_000 };

/** Unwinds a read that has passed a limit. Its diagnostic is already reported. */
class Abandoned extends Error {}

export class ShapeReader {
  readonly session: Session;
  readonly resolution: Resolution;
  readonly written: WrittenTypes;
  readonly #shapes = new Map<string, Shape>();
  readonly #commented = new Map<string, Shape>();
  /** The types being read, outermost first, each with what it is an instance of. */
  readonly #open: { readonly generic: ts.Symbol | undefined; readonly place: Place }[] = [];
  #count = 0;

  constructor(session: Session, resolution: Resolution) {
    this.session = session;
    this.resolution = resolution;
    this.written = new WrittenTypes(session);
  }

  /** Runs one read from the top, within the limits. */
  root<Result>(read: () => Result, fallback: Result): Result {
    this.#count = 0;
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Abandoned)) throw error;
      this.#open.length = 0;
      return fallback;
    } finally {
      this.session.runDeferred();
    }
  }

  /** @param keep - Chooses among the members of a union. */
  read(
    type: ts.Type,
    written: Written | undefined,
    place: Place,
    keep?: (member: ts.Type) => boolean,
  ): Shape {
    const all = this.session.membersOf(type);
    const members = keep ? all.filter(keep) : all;
    const settled = settle(this, [type], written, place);
    return this.readMembers(members, settled ?? this.written.ofType(type), place);
  }

  /** The shape of the union of these types, which may be one or none. */
  readMembers(all: readonly ts.Type[], given: Written | undefined, place: Place): Shape {
    const refused = (place.direction === "decode" && given?.hiddenKeys) || [];
    const types = all.filter((type) => !(type.isStringLiteral() && refused.includes(type.value)));
    const only = types.length === 1 ? types[0] : undefined;
    const written = settle(this, types, given, place) ?? (only && this.written.ofType(only));
    const typesKey = `${place.direction} ${types.map((type) => this.session.id(type)).join()}`;
    const key = `${typesKey} ${this.session.id(written)}`;
    const known = this.#commented.get(key);
    if (known) return known;
    const bare = this.written.withoutAliases(written);
    const shape = applyTypeComments(this.session, types, written, place, () =>
      this.#once(`${typesKey} ${this.session.id(bare)}`, only, place, () =>
        only && (!bare?.members || only.isTypeParameter())
          ? this.#single(only, bare, place)
          : readUnion(this, types, bare, place),
      ),
    );
    // A fault in a bare `any` or `T` belongs to the place, not to the type, so it is not kept.
    if (shape.kind !== "reference" && shape !== neverShape) this.#commented.set(key, shape);
    return shape;
  }

  #single(type: ts.Type, written: Written | undefined, place: Place): Shape {
    return (
      readPrimitive(this, type, written, place) ??
      readKnown(this, type, written, place) ??
      readObject(this, type, written, place)
    );
  }

  /** While a type is being read, a use of it from inside finds a reference to it. */
  #once(key: string, type: ts.Type | undefined, place: Place, read: () => Shape): Shape {
    const known = this.#shapes.get(key);
    if (known) return known;
    const definition = { shape: neverShape };
    this.#enter(type, place);
    this.#shapes.set(key, { kind: "reference", definition });
    definition.shape = read();
    this.#open.pop();
    if (definition.shape === neverShape) this.#shapes.delete(key);
    else this.#shapes.set(key, definition.shape);
    return definition.shape;
  }

  #enter(type: ts.Type | undefined, place: Place): void {
    const symbol = type?.aliasSymbol ?? type?.symbol;
    const isStandard = symbol?.declarations?.some((each) => this.session.isStandard(each));
    const generic = isStandard ? undefined : symbol;
    this.#open.push({ generic, place });
    const top = this.#open[0]!.place;
    const variants =
      generic && this.#open.length > limits.variants
        ? this.#open.filter((each) => each.generic === generic)
        : [];
    if (variants.length > limits.variants) {
      const name = this.session.checker.typeToString(type!).replace(/<.*/s, "");
      this.session.fail("endless-type", variants[0]!.place, { name, limit: limits.variants });
    } else if (this.#open.length > limits.depth) {
      this.session.fail("type-too-large", top, {
        path: top.path,
        what: `nests over ${limits.depth} levels deep`,
      });
    } else if (++this.#count > limits.types) {
      this.session.fail("type-too-large", top, {
        path: top.path,
        what: `is made of over ${limits.types} types`,
      });
    } else return;
    throw new Abandoned();
  }
}
