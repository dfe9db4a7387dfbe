import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Mention, ObjectShape, Property, Shape } from "../../model/shape.ts";
import type { Span } from "../../model/span.ts";
import type { Docs, LinkResolver } from "../comments/docs.ts";
import type { ts } from "../typescript.ts";
import { Resolution } from "./resolution.ts";
import { readForm } from "./roots/forms.ts";
import { readArguments, readParameter } from "./roots/parameters.ts";
import { readResult } from "./roots/result.ts";
import { Session } from "./session.ts";
import { ShapeReader } from "./shapes/shape-reader.ts";

export interface ParameterSource {
  /** The argument's name. */
  readonly name: string;
  readonly declaration: ts.ParameterDeclaration;
  /** With the class's type arguments filled in. */
  readonly type: ts.Type;
  /** In place of its own comment: an override keeps the tags of the parameter that it restates. */
  readonly docs?: Docs | undefined;
  /** The text of its `@param`. */
  readonly description?: string | undefined;
  /** Each `@param name.a.b`, with the path `["a", "b"]`. */
  readonly fields?: readonly FieldDescription[];
  /** The class through which an inherited method is served. */
  readonly owner?: ts.ClassLikeDeclaration | undefined;
}

export interface FieldDescription {
  readonly path: readonly string[];
  readonly description: string;
  readonly span: Span;
}

export interface ResultSource {
  readonly declaration: ts.SignatureDeclaration;
  /** Already awaited. */
  readonly type: ts.Type;
  /** Says which members of a union to leave out. */
  readonly omit?: (member: ts.Type) => boolean;
  readonly reveals?: readonly Mention[];
  readonly owner?: ts.ClassLikeDeclaration | undefined;
}

export interface Arguments {
  readonly shape: ObjectShape;
  /** The shape is that of the only parameter. Otherwise it has one property for each. */
  readonly flattened: boolean;
}

export interface TypeReader {
  readArguments(parameters: readonly ParameterSource[]): Arguments;
  /** An `@env` parameter. */
  readInput(parameter: ParameterSource): Property;
  /** An `Elicit<T>` parameter, where `type` is `T` or all of `Elicit<T>`. */
  readForm(parameter: ParameterSource): ObjectShape;
  readResult(result: ResultSource): Shape;
  /** Reports each name in a written type, or reachable from it, that does not resolve. */
  checkResolves(node: ts.TypeNode): boolean;
  /** Something that was read depends on a name that this program lacks. */
  readonly incomplete: boolean;
}

export interface ReaderOptions {
  readonly report: (diagnostic: Diagnostic) => void;
  /** The program leaves out some global types, so look harder for what makes it `incomplete`. */
  readonly partial: boolean;
  /** See `Reading.lax`. */
  readonly lax: boolean;
  /** See `Reading.usesLibraries`. */
  readonly usesLibraries: boolean;
  /** Gives the wire name for a `{@link}` in the comment of a value. */
  readonly link?: LinkResolver | undefined;
}

export function createTypeReader(program: ts.Program, options: ReaderOptions): TypeReader {
  const session = new Session(program, options);
  const resolution = new Resolution(session, options.partial);
  const reader = new ShapeReader(session, resolution);
  return {
    readArguments: (parameters) => readArguments(reader, parameters),
    readInput: (parameter) => readParameter(reader, parameter),
    readForm: (parameter) => readForm(reader, parameter),
    readResult: (result) => readResult(reader, result),
    checkResolves(node) {
      const before = resolution.failures;
      resolution.check(node);
      return resolution.failures === before;
    },
    get incomplete() {
      return session.incomplete;
    },
  };
}
