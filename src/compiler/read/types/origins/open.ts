// `unknown` and an index signature send fields that they do not name. No written type takes a field
// off an object, so this follows objects back through all of them, and leaves the rest to the trace.
import type { Shape } from "../../../model/shape.ts";
import { isHidden } from "../../comments/docs.ts";
import { constituentsOf, hasFlags, isUnresolved, returnedBy } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { isValueDeclaration, lineageOf } from "../members.ts";
import { innerPartsOf, isObjectType, partsOf } from "../parts.ts";
import type { Place, Session } from "../session.ts";
import type { WrittenTypes } from "../written/annotations.ts";
import { type Bindings, guardsIn } from "../written/written.ts";
import {
  addedBy,
  argumentsOf,
  calleeOf,
  type CallLike,
  handedTo,
  isCall,
  passedOn,
  receiverOf,
} from "./calls.ts";
import { isAsserted, operandsOf } from "./operands.ts";
import {
  branchesAt,
  forList,
  hasOpenPlace,
  less,
  type Outlet,
  outletsOf,
  through,
  unfitFor,
} from "./outlets.ts";
import { storesInto } from "./stores.ts";

const untyped = ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive;

/** A generic type may hold new variants of itself without end. */
const mostTypes = 10_000;

/** Stops the build if something `@hidden` may reach an open place in a function's result. */
export function checkOpenPlaces(
  written: WrittenTypes,
  declaration: ts.SignatureDeclaration,
  bindings: Bindings | undefined,
  shape: Shape,
  place: Place,
): void {
  const { session } = written;
  const mayHide = session.usesLibraries || session.mentions("@hidden");
  if (!mayHide || !hasOpenPlace(shape)) return;
  const leak = new Search(written, declaration, bindings).run({
    shape,
    path: place.path,
    via: [],
    without: [],
  });
  if (leak) session.fail("hidden-in-result", place, leak);
}

/** What one call gives for the parameter at a position. */
type Caller = (position: number, isRest: boolean) => readonly ts.Node[];

class Search {
  readonly #written: WrittenTypes;
  readonly #session: Session;
  readonly #checker: ts.TypeChecker;
  readonly #start: ts.Node;
  /** The type arguments with which an inherited method is served. */
  readonly #bindings: Bindings | undefined;
  readonly #seen = new Set<string>();
  readonly #queue: [ts.Node | ts.Type, Outlet][] = [];
  /** For each function, the calls of it and the parameters of it that were met. */
  readonly #callers = new Map<ts.Node, Caller[]>();
  readonly #takers = new Map<ts.Node, ((caller: Caller) => void)[]>();
  #types = 0;

  constructor(written: WrittenTypes, start: ts.Node, bindings: Bindings | undefined) {
    this.#bindings = bindings;
    this.#written = written;
    this.#session = written.session;
    this.#checker = written.session.checker;
    this.#start = start;
  }

  run(result: Outlet): { path: string; source: string } | undefined {
    this.#follow([this.#start], [result]);
    for (const [next, outlet] of this.#queue) {
      if (!("kind" in next)) {
        for (const each of ++this.#types < mostTypes ? constituentsOf(next) : [])
          this.#fieldsOf(each, outlet);
        continue;
      }
      const type = this.#typeAt(next);
      const isPlain = !ts.isFunctionLike(next) && this.#isPlain(type);
      const hidden = this.#hiddenAt(next, outlet, isPlain);
      const source = hidden && (ts.getNameOfDeclaration(hidden)?.getText() ?? "an index signature");
      if (source) return { path: outlet.path, source };
      if (isPlain) continue;
      this.#follow([this.#checker.getTypeAtLocation(next), type], [outlet]);
      this.#visit(next, this.#isList(next) ? forList(outlet) : outlet);
    }
    return undefined;
  }

  #follow(values: readonly (ts.Node | ts.Type | undefined)[], outlets: readonly Outlet[]): void {
    const session = this.#session;
    for (const outlet of outlets) {
      const { shape, unnamed, via, without } = outlet;
      for (const value of values) {
        if (!value || ("kind" in value && session.isStandard(value))) continue;
        const key = JSON.stringify([session.id(value), session.id(shape), unnamed, via, without]);
        if (!this.#seen.has(key)) this.#queue.push([value, outlet]);
        this.#seen.add(key);
      }
    }
  }

  #hiddenAt(node: ts.Node, outlet: Outlet, isPlain: boolean): ts.Declaration | undefined {
    if (!this.#session.mentions("@hidden")) return undefined;
    if (!outlet.unnamed && !branchesAt(outlet).some(({ kind }) => kind === "any")) return undefined;
    if (isValueDeclaration(node)) return guardsIn(this.#written.borrowed([node])).find(isHidden);
    const isSent = isPlain && outlet.via.length === 0;
    return isSent ? guardsIn(this.#written.ofValue([node])).find(isHidden) : undefined;
  }

  #fieldsOf(type: ts.Type, outlet: Outlet): void {
    const session = this.#session;
    const callsToJson =
      outlet.via.length === 0 &&
      !outlet.without.includes("toJSON") &&
      branchesAt(outlet).some(({ kind }) => kind === "any" || kind === "serialized");
    // What a partial program lacks may be the type that hides something.
    if (isUnresolved(type)) session.incomplete = true;
    if (type.isTypeParameter())
      this.#follow([this.#bindings?.get(type.symbol)?.type ?? type.getConstraint()], [outlet]);
    if (!isObjectType(type)) return;
    const toJson = callsToJson && type.getProperty("toJSON");
    if (toJson) return this.#follow(lineageOf(session, toJson), less(outlet, ["toJSON"]));
    if (this.#checker.isArrayLikeType(type))
      return this.#follow(innerPartsOf(session, type), [forList(outlet)]);
    if (this.#isEntry(type, outlet)) return this.#follow([type], outletsOf(outlet, null));
    const unfit = unfitFor(session, type, outlet);
    const entry = type.getStringIndexType();
    if (entry) this.#follow([entry], outletsOf(outlet, null, unfit));
    else if (!type.isIntersection()) this.#follow(innerPartsOf(session, type), [outlet]);
    for (const field of type.getProperties())
      this.#field(field, outletsOf(outlet, field.name, unfit));
  }

  #field(field: ts.Symbol, outlets: readonly Outlet[]): void {
    const declarations = lineageOf(this.#session, field);
    const isData = !(field.flags & ts.SymbolFlags.Method) && !field.name.startsWith("#");
    if (!isData || declarations.some((each) => this.#session.isStandard(each))) return;
    const type = this.#checker.getTypeOfSymbol(field);
    if (type.getCallSignatures().length === 0) this.#follow([...declarations, type], outlets);
  }

  /** A record of objects cannot be one with a plain field, so that is an entry, as `groupBy` makes. */
  #isEntry(type: ts.Type, outlet: Outlet): boolean {
    const holdsObjects = (shape: Shape): boolean =>
      branchesAt({ shape }).every(({ kind }) => /^(object|array|union|null|undefined)$/.test(kind));
    const isRecord = (shape: Shape): boolean =>
      shape.kind === "object"
        ? shape.properties.length === 0 && !!shape.rest && holdsObjects(shape.rest.value)
        : shape.kind !== "any";
    const isPlain = (field: ts.Symbol): boolean =>
      !(field.flags & ts.SymbolFlags.Optional) &&
      this.#isPlain(this.#checker.getTypeOfSymbol(field));
    return (
      outlet.via.length === 0 &&
      branchesAt(outlet).every(isRecord) &&
      type.getProperties().some(isPlain)
    );
  }

  #visit(node: ts.Node, outlet: Outlet): void {
    if (ts.isMemberName(node)) this.#follow(this.#declarationsAt(node), [outlet]);
    else if (ts.isPropertyAccessExpression(node)) {
      this.#follow(this.#declarationsAt(node.name), [outlet]);
      this.#read(node.expression, node.name.text, outlet);
    } else if (ts.isElementAccessExpression(node))
      this.#read(node.expression, this.#keyOf(node.argumentExpression), outlet);
    else if (ts.isObjectLiteralExpression(node)) this.#literal(node, outlet);
    else if (ts.isBindingElement(node)) this.#destructured(node, outlet);
    else if (isCall(node)) this.#called(node, outlet);
    else if (ts.isFunctionLike(node)) this.#follow(returnedBy(node), [outlet]);
    else if (isValueDeclaration(node)) this.#declared(node, outlet);
    else if (isAsserted(node)) this.#follow([node.expression], [outlet]);
    else if (ts.isExpression(node) || ts.isExportAssignment(node))
      this.#follow(operandsOf(node).filter(ts.isExpression), [outlet]);
  }

  #read(owner: ts.Node, key: string | null, outlet: Outlet): void {
    this.#follow([owner], this.#isList(owner) ? [outlet] : through(outlet, key));
  }

  #literal(literal: ts.ObjectLiteralExpression, outlet: Outlet): void {
    const { properties } = literal;
    const unfit = unfitFor(this.#session, this.#typeAt(literal), outlet);
    const names = properties.map(({ name }) => name);
    for (const [index, each] of properties.entries()) {
      // A spread loses what is written after it, and the `toJSON` of a class.
      if (ts.isSpreadAssignment(each))
        this.#follow(
          [each.expression],
          less(outlet, ["toJSON", ...this.#keysOf(names.slice(index))]),
        );
      else if (isValueDeclaration(each as ts.Node))
        this.#follow([each], outletsOf(outlet, this.#keyOf(each.name), unfit));
    }
  }

  #destructured(element: ts.BindingElement, outlet: Outlet): void {
    const { parent: pattern } = element;
    const nameOf = (each: ts.BindingElement): ts.Node => each.propertyName ?? each.name;
    this.#declared(element, outlet);
    if (ts.isArrayBindingPattern(pattern)) return this.#follow([pattern.parent], [outlet]);
    const outlets = element.dotDotDotToken
      ? less(outlet, this.#keysOf(pattern.elements.slice(0, -1).map(nameOf)))
      : through(outlet, this.#keyOf(nameOf(element)));
    this.#follow([pattern.parent], outlets);
  }

  #called(call: CallLike, outlet: Outlet): void {
    const session = this.#session;
    const declaration = this.#checker.getResolvedSignature(call)?.getDeclaration();
    const bodies = this.#functionsAt(calleeOf(call), declaration);
    this.#follow(ts.isNewExpression(call) ? [] : bodies, [outlet]);
    const given = argumentsOf(call);
    this.#calledWith(bodies, (at, isRest) => given.slice(at, isRest ? undefined : at + 1));
    for (const each of given)
      this.#calledWith(this.#functionsAt(each), (at) => handedTo(session, call, each, at));
    const passed = declaration ? passedOn(session, call, declaration) : [];
    const receiver = receiverOf(call).filter((each) => passed.includes(each));
    this.#follow(bodies.length > 0 ? receiver : passed, [outlet]);
    // Code that is out of sight, such as `Object.entries`, may give back any object in an open result.
    if (bodies.length > 0 || passed.length > 0) return;
    const isOpen = (part: ts.Type) => hasFlags(part, untyped) || part.getStringIndexType();
    const objects = given.filter((each) => !this.#isPlain(this.#typeAt(each)));
    if (partsOf(session, this.#typeAt(call)).values().some(isOpen)) this.#follow(objects, [outlet]);
  }

  #declared(node: ts.VariableDeclaration | ts.BindingElement, outlet: Outlet): void {
    const { initializer, name, parent } = node;
    this.#follow([ts.isShorthandPropertyAssignment(node) ? name : initializer], [outlet]);
    if (ts.isForOfStatement(parent.parent)) this.#follow([parent.parent.expression], [outlet]);
    if (ts.isParameter(node)) this.#passedTo(node, outlet);
    if (!("text" in name)) return;
    for (const file of new Set([node.getSourceFile(), this.#start.getSourceFile()])) {
      for (const { kind, target, value } of storesInto(this.#session, node, name.text, file)) {
        const values = kind === "method" ? addedBy(this.#session, value as CallLike) : [value];
        this.#follow(values, this.#storedAt(target, kind === "method", outlet));
      }
    }
  }

  /** Where `value` lands after `target = value`, `target.a = value` or `target[key] = value`. */
  #storedAt(target: ts.Node, isMethod: boolean, outlet: Outlet): Outlet[] {
    const isField = ts.isPropertyAccessExpression(target.parent) && target.parent.name === target;
    const owner = isField ? target.parent : target;
    const { parent: access } = owner;
    if (this.#isList(owner)) return [outlet];
    if (ts.isElementAccessExpression(access))
      return outletsOf(outlet, this.#keyOf(access.argumentExpression));
    const isEntry = !isMethod && ts.isPropertyAccessExpression(access);
    return isEntry ? outletsOf(outlet, access.name.text) : [outlet];
  }

  #passedTo(parameter: ts.ParameterDeclaration, outlet: Outlet): void {
    const { parent: callee, dotDotDotToken } = parameter;
    const take = (caller: Caller): void =>
      this.#follow(caller(callee.parameters.indexOf(parameter), !!dotDotDotToken), [outlet]);
    this.#takers.getOrInsert(callee, []).push(take);
    this.#callers.get(callee)?.forEach(take);
    const { parent: call } = callee;
    if (isCall(call)) take((at) => handedTo(this.#session, call, callee as ts.Expression, at));
  }

  #calledWith(functions: readonly ts.Node[], caller: Caller): void {
    for (const each of functions) {
      this.#callers.getOrInsert(each, []).push(caller);
      for (const take of this.#takers.get(each) ?? []) take(caller);
    }
  }

  /** The functions with bodies that a name stands for. */
  #functionsAt(name: ts.Node, resolved?: ts.Node): ts.Node[] {
    return [...(resolved ? [resolved] : []), ...this.#declarationsAt(name)]
      .map((each) => (each as ts.VariableDeclaration).initializer ?? each)
      .filter((each) => ts.isFunctionLike(each) && "body" in each && each.body);
  }

  /** A primitive, or a list of them. */
  #isPlain(type: ts.Type): boolean {
    const isPlain = (part: ts.Type): boolean =>
      isObjectType(part)
        ? this.#checker.isArrayType(part) || this.#checker.isTupleType(part)
        : !hasFlags(part, untyped | ts.TypeFlags.InstantiableNonPrimitive) &&
          !(part.isIntersection() && part.types.some((each) => each.isTypeParameter()));
    return partsOf(this.#session, type).values().every(isPlain);
  }

  #isList(node: ts.Node): boolean {
    const type = this.#typeAt(node).getNonNullableType();
    return !hasFlags(type, untyped) && this.#checker.isArrayLikeType(type);
  }

  /** A property's name, or the value of a key that has only one. */
  #keyOf(key: ts.Node): string | null {
    const isName = ts.isMemberName(key) && !ts.isElementAccessExpression(key.parent);
    if (isName || ts.isStringLiteralLike(key)) return key.text;
    const type = this.#typeAt(ts.isComputedPropertyName(key) ? key.expression : key);
    return type.isStringLiteral() ? type.value : null;
  }

  #keysOf(keys: readonly (ts.Node | undefined)[]): string[] {
    return keys.flatMap((key) => (key && this.#keyOf(key)) ?? []);
  }

  #typeAt(node: ts.Node): ts.Type {
    const type = this.#checker.getTypeAtLocation(node);
    return (
      (hasFlags(type, ts.TypeFlags.Instantiable) && this.#checker.getBaseConstraintOfType(type)) ||
      type
    );
  }

  #declarationsAt(name: ts.Node): ts.Declaration[] {
    const symbol = this.#session.symbolAt(name);
    return symbol ? lineageOf(this.#session, symbol) : [];
  }
}
