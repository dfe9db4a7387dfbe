import { type Code, diagnose } from "../../diagnostics/catalog.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Direction } from "../../model/shape-calls.ts";
import type { Shape } from "../../model/shape.ts";
import type { Span } from "../../model/span.ts";
import { type Docs, type LinkResolver, readDocs } from "../comments/docs.ts";
import { constituentsOf, followAlias, nameSpanOf } from "../symbols.ts";
import { ts } from "../typescript.ts";
import type { ReaderOptions } from "./reader.ts";

/** A comment, and the declaration that it stands on. */
export interface Comment {
  readonly node: ts.Declaration;
  readonly docs: Docs;
}

export function commentOn(node: ts.Declaration): Comment {
  return { node, docs: readDocs(node) };
}

/** Where a type was met. */
export interface Place {
  readonly direction: Direction;
  /** Such as `result.owner.tags[]`. */
  readonly path: string;
  /** The nearest declaration in the project's own source. */
  readonly node: ts.Node;
}

export const neverShape: Shape = { kind: "never" };

const mentioned = new WeakMap<ts.Program, Map<string, boolean>>();

/** What every part of the reader shares, for one program. */
export class Session {
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  readonly link: LinkResolver | undefined;
  /** See `Reading.lax`. */
  readonly lax: boolean;
  /** See `Reading.usesLibraries`. */
  readonly usesLibraries: boolean;
  /** See `TypeReader.incomplete`. */
  incomplete = false;
  readonly #report: (diagnostic: Diagnostic) => void;
  readonly #reported = new Set<string>();
  readonly #ids = new Map<object, number>();
  readonly #deferred: (() => void)[] = [];

  constructor(program: ts.Program, { report, link, lax, usesLibraries }: ReaderOptions) {
    this.lax = lax;
    this.usesLibraries = usesLibraries;
    this.link = link;
    this.program = program;
    this.checker = program.getTypeChecker();
    this.#report = report;
  }

  /** Reports an error, and gives a shape to go on with. */
  fail<C extends Code>(
    code: C,
    at: Place | Span,
    values: Parameters<typeof diagnose<C>>[2],
  ): Shape {
    this.report(diagnose(code, "node" in at ? nameSpanOf(at.node) : at, values));
    return neverShape;
  }

  /** A type that is used in many places has its fault reported once. */
  report(diagnostic: Diagnostic): void {
    const key = `${diagnostic.code} ${diagnostic.span?.file} ${diagnostic.span?.start}`;
    if (!this.#reported.has(key)) this.#report(diagnostic);
    this.#reported.add(key);
  }

  /** Puts a check off until each recursive type has its shape. */
  defer(check: () => void): void {
    this.#deferred.push(check);
  }

  runDeferred(): void {
    for (const check of this.#deferred) check();
    this.#deferred.length = 0;
  }

  /** A number for use in keys. */
  id(thing: object | undefined): number {
    return thing ? this.#ids.getOrInsert(thing, this.#ids.size + 1) : 0;
  }

  /** Whether any file has this text. A quick way to rule out a search. */
  mentions(text: string): boolean {
    return mentioned
      .getOrInsertComputed(this.program, () => new Map())
      .getOrInsertComputed(text, () =>
        this.program
          .getSourceFiles()
          .some((file) => !this.isStandard(file) && file.text.includes(text)),
      );
  }

  isStandard(node: ts.Node): boolean {
    return (
      /\/lib(\.[\w.]+)?\.d\.ts$/.test(node.getSourceFile().fileName) &&
      this.program.isSourceFileDefaultLibrary(node.getSourceFile())
    );
  }

  /** Whether the user can edit it. A package of the same workspace counts. */
  isOwn(node: ts.Node): boolean {
    const file = node.getSourceFile();
    if (!file.fileName.includes("/node_modules/")) return !this.isStandard(node);
    return !file.isDeclarationFile && !this.program.isSourceFileFromExternalLibrary(file);
  }

  within(place: Place, step: string, node?: ts.Node): Place {
    const own = node && this.isOwn(node) ? node : place.node;
    return { direction: place.direction, path: place.path + step, node: own };
  }

  /** The members of a union, less those like `{ kind: "a" } & { kind: "b" }`, which have no values. */
  membersOf(type: ts.Type): ts.Type[] {
    const never = this.checker.getNeverType();
    return constituentsOf(type).filter(
      (member) => !member.isIntersection() || !this.checker.isTypeAssignableTo(member, never),
    );
  }

  /** What a name stands for, through any imports. */
  symbolAt(name: ts.Node): ts.Symbol | undefined {
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? this.checker.getShorthandAssignmentValueSymbol(name.parent)
      : this.checker.getSymbolAtLocation(name);
    return symbol && followAlias(this.checker, symbol);
  }
}
