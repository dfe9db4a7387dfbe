// An inferred type keeps no trace of the alias or the property that its value was taken from. This
// follows an expression back to them. It stops at a written type and at a computed value. Code that
// it cannot see into is taken to pass on all that its signature allows.
import { isHidden } from "../../comments/docs.ts";
import { constituentsOf, returnedBy } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { isMapped } from "../mapped.ts";
import { hiddenOwnerOf, isAsDeclared, isValueDeclaration, lineageOf } from "../members.ts";
import { isObjectType } from "../parts.ts";
import type { Session } from "../session.ts";
import { refuseStrayGuards } from "../tags/guards.ts";
import {
  addedBy,
  argumentsOf,
  calleeOf,
  type CallLike,
  isCall,
  passedOn,
  receiverOf,
} from "./calls.ts";
import { type Depth, looseFieldsOf, mergedFieldsOf } from "./fields.ts";
import { isAsserted, operandsOf } from "./operands.ts";
import { storesInto } from "./stores.ts";

export interface Origins {
  /** The written types that the value's own is inferred from. */
  readonly types: ts.Node[];
  /** Those of other values that may end up in it. */
  readonly strayTypes: ts.Node[];
  /** The `@hidden` declarations whose values, or parts of them, may be in it. */
  readonly hidden: ts.Declaration[];
}

/** How a node bears on the value: it gives it its type, may end up in it, or has it as a field. */
type Route = "source" | "stray" | "owner";

/** Where a declaration with no written type gets its value, or a function its result. */
export function originsOf(session: Session, declaration: ts.Node): Origins {
  return new Trace(session, declaration).run();
}

class Trace {
  readonly #session: Session;
  readonly #checker: ts.TypeChecker;
  readonly #start: ts.Node;
  readonly #seen: Record<Route, Set<ts.Node>> = {
    source: new Set(),
    stray: new Set(),
    owner: new Set(),
  };
  readonly #queue: [ts.Node, Route][] = [];
  /** That of the node being visited. */
  #route: Route = "source";
  /** With no `@hidden` anywhere, only the source of the type matters. */
  readonly #isWary: boolean;

  constructor(session: Session, start: ts.Node) {
    this.#session = session;
    this.#checker = session.checker;
    this.#start = start;
    this.#isWary = session.mentions("@hidden");
  }

  run(): Origins {
    const origins: Origins = { types: [], strayTypes: [], hidden: [] };
    this.#follow([this.#start]);
    for (const [node, route] of this.#queue) {
      this.#route = route;
      if (node !== this.#start && this.#hides(node)) origins.hidden.push(node as ts.Declaration);
      else if (!ts.isTypeNode(node) || ts.isExpression(node)) this.#visit(node);
      else if (route !== "owner") origins[route === "source" ? "types" : "strayTypes"].push(node);
    }
    return origins;
  }

  #follow(nodes: readonly (ts.Node | undefined)[], route = this.#route): void {
    if (route !== "source" && !this.#isWary) return;
    for (const node of nodes) {
      if (!node || this.#seen.source.has(node) || this.#seen[route].has(node)) continue;
      this.#seen[route].add(node);
      this.#queue.push([node, route]);
    }
  }

  /** Follows values that may end up in the node being visited, without giving it their types. */
  #followStrays(nodes: readonly ts.Node[]): void {
    this.#follow(nodes, this.#route === "owner" ? "owner" : "stray");
  }

  /** On a function, a class or a library's type, `@hidden` is TypeDoc's. */
  #hides(node: ts.Node): boolean {
    const isType = ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
    const counts = isType ? this.#session.isOwn(node) : isValueDeclaration(node);
    if (!counts || this.#session.isStandard(node) || !isHidden(node)) return false;
    // A primitive has no fields.
    return this.#route !== "owner" || constituentsOf(this.#typeAt(node)).some(isObjectType);
  }

  #visit(node: ts.Node): void {
    if (ts.isMemberName(node)) this.#named(node);
    else if (ts.isPropertyAccessExpression(node))
      this.#member(node.expression, this.#session.symbolAt(node.name), node);
    else if (ts.isElementAccessExpression(node))
      this.#keyed(node.expression, node.argumentExpression, node);
    else if (ts.isBindingElement(node)) this.#destructured(node);
    else if (isCall(node)) this.#called(node);
    else if (ts.isFunctionLike(node)) this.#returned(node);
    else if (isValueDeclaration(node)) this.#declared(node);
    else {
      if (ts.isSpreadAssignment(node)) refuseStrayGuards(this.#session, node);
      const operands = operandsOf(node);
      this.#follow(operands);
      if (operands.length > 1 && !ts.isObjectLiteralExpression(node))
        this.#merged(operands, this.#typeAt(node));
    }
  }

  #named(name: ts.MemberName): void {
    const declarations = this.#declarationsAt(name);
    this.#follow(declarations);
    // After `const all = []`, only the place that reads it has the type that it has grown into.
    for (const each of declarations.filter(ts.isVariableDeclaration)) this.#storedIn(each, name);
  }

  /** A member's declaration says what it holds, unless the owner's type has filled that in. */
  #member(owner: ts.Node, property: ts.Symbol | undefined, read: ts.Node): void {
    const declarations = this.#declarationsOf(property);
    this.#follow(declarations);
    if (!property) this.#takenApart([owner], read, "shallow");
    if (!property || isMapped(property) || !isAsDeclared(this.#session, property))
      this.#follow([owner]);
    if (!declarations.some((each) => this.#session.isStandard(each)))
      this.#follow(
        [owner, ...declarations.map((each) => hiddenOwnerOf(this.#session, each))],
        "owner",
      );
  }

  #keyed(owner: ts.Node, key: ts.Node, read: ts.Node): void {
    const type = this.#checker.getNonNullableType(this.#typeAt(owner));
    for (const each of constituentsOf(this.#typeAt(key)))
      this.#member(owner, each.isStringLiteral() ? type.getProperty(each.value) : undefined, read);
  }

  #destructured(element: ts.BindingElement): void {
    const { parent: pattern, propertyName: key = element.name, dotDotDotToken } = element;
    this.#declared(element);
    if (dotDotDotToken || ts.isArrayBindingPattern(pattern)) this.#follow([pattern.parent]);
    else if (ts.isComputedPropertyName(key)) this.#keyed(pattern, key.expression, element);
    else
      this.#member(
        pattern,
        this.#typeAt(pattern).getProperty((key as ts.Identifier).text),
        element,
      );
  }

  #called(call: CallLike): void {
    const callee = calleeOf(call);
    const isNamed = ts.isIdentifier(callee) || ts.isPropertyAccessExpression(callee);
    const functions = isNamed ? this.#declarationsAt(callee) : [callee];
    const declaration = this.#checker.getResolvedSignature(call)?.getDeclaration();
    this.#follow([declaration, ...(call.typeArguments ?? [])]);
    this.#follow(functions.filter((each) => this.#session.isOwn(each)));
    const passed = declaration ? passedOn(this.#session, call, declaration) : [];
    if (!declaration || passed.length === 0) return;
    this.#follow(passed);
    if (passed.length > 1) this.#merged(passed, this.#typeAt(call));
    // The language's own functions take apart no more than the object that they are given.
    this.#takenApart(passed, call, this.#session.isStandard(declaration) ? "shallow" : "deep");
  }

  #returned(declaration: ts.SignatureDeclaration): void {
    const results = declaration.type ? [declaration.type] : returnedBy(declaration);
    this.#follow(results);
    if (results.length > 1)
      this.#merged(
        results,
        this.#checker.getSignatureFromDeclaration(declaration)!.getReturnType(),
      );
  }

  #declared(node: ts.VariableDeclaration | ts.BindingElement): void {
    if ("type" in node && node.type) return this.#follow([node.type]);
    const { initializer, name, parent } = node;
    this.#follow([ts.isShorthandPropertyAssignment(node) ? name : initializer]);
    if (ts.isForOfStatement(parent.parent)) this.#follow([parent.parent.expression]);
    if (ts.isParameter(node)) this.#passedTo(node);
    this.#storedIn(node, node);
  }

  /** A callback's parameter has the type that its context writes, or comes from the call that it is in. */
  #passedTo(parameter: ts.ParameterDeclaration): void {
    const callback = parameter.parent;
    if (!ts.isArrowFunction(callback) && !ts.isFunctionExpression(callback)) return;
    const context = this.#checker.getContextualType(callback)?.getNonNullableType();
    const position = callback.parameters.indexOf(parameter);
    const expected = context?.getCallSignatures()[0]?.parameters[position];
    this.#follow(expected?.declarations ?? []);
    const call = ts.findAncestor(callback, (node) => isCall(node) || ts.isStatement(node));
    if (!call || !isCall(call) || (expected && isAsDeclared(this.#session, expected))) return;
    const others = argumentsOf(call).filter(
      (each) => !ts.findAncestor(callback, (up) => up === each),
    );
    const given = [...receiverOf(call), ...others];
    this.#follow(given);
    const callee = this.#checker.getResolvedSignature(call)?.getDeclaration();
    if (callee && !this.#session.isStandard(callee)) this.#takenApart(given, parameter, "deep");
  }

  #storedIn(declaration: ts.VariableDeclaration | ts.BindingElement, read: ts.Node): void {
    if (!this.#isWary) return;
    const { name } = declaration;
    if (!("text" in name) || hasWrittenType(declaration) || !this.#session.isOwn(name)) return;
    const files = new Set([declaration.getSourceFile(), this.#start.getSourceFile()]);
    const stores = files
      .values()
      .flatMap((file) => storesInto(this.#session, declaration, name.text, file));
    for (const { kind, target, value } of stores) {
      if (kind === "entry" && !this.#typeAt(target).getStringIndexType()) continue;
      const values = kind === "method" ? addedBy(this.#session, value as CallLike) : [value];
      this.#followStrays(values);
      if (kind === "pattern") this.#takenApart(values, read, "deep");
      else if (values.length > 0) this.#merged(values, this.#typeAt(read));
    }
  }

  #takenApart(objects: readonly ts.Node[], result: ts.Node, depth: Depth): void {
    if (!this.#isWary) return;
    const types = objects.map((object) => this.#typeAt(object));
    this.#followStrays(looseFieldsOf(this.#session, types, this.#typeAt(result), depth));
  }

  /** In an owner too, since the field that is read of it may be one of these. */
  #merged(objects: readonly ts.Node[], result: ts.Type): void {
    if (!this.#isWary) return;
    const types = objects.map((object) => this.#typeAt(object));
    this.#follow(mergedFieldsOf(this.#session, types, result), "stray");
  }

  /** A generic type is taken at its bound. */
  #typeAt(node: ts.Node): ts.Type {
    const type = this.#checker.getTypeAtLocation(node);
    return this.#checker.getBaseConstraintOfType(type) ?? type;
  }

  #declarationsAt(name: ts.Node): ts.Declaration[] {
    return this.#declarationsOf(this.#session.symbolAt(name));
  }

  #declarationsOf(symbol: ts.Symbol | undefined): ts.Declaration[] {
    return symbol ? lineageOf(this.#session, symbol) : [];
  }
}

function hasWrittenType(declaration: ts.Node): boolean {
  const { type, initializer } = declaration as ts.VariableDeclaration;
  if (type || !initializer) return type !== undefined;
  return (
    isAsserted(initializer) || (isCall(initializer) && initializer.typeArguments !== undefined)
  );
}
