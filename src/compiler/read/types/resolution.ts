// A name that does not resolve is `any` at best. Under `extends`, `keyof` or a condition it leaves
// a wrong type and no trace, so every name that a type depends on is looked up.
import { isHidden } from "../comments/docs.ts";
import { referenceName, returnedBy, spanOf } from "../symbols.ts";
import { ts } from "../typescript.ts";
import { isPrivate, isValueDeclaration } from "./members.ts";
import type { Session } from "./session.ts";

/** A name that is `needed` must resolve. One that is `related` may not matter. */
type Bearing = "needed" | "related";

export class Resolution {
  readonly #session: Session;
  readonly #partial: boolean;
  readonly #seen = new Map<ts.Node, Bearing>();
  readonly #queue: [ts.Node, Bearing][] = [];
  /** How many needed names have not resolved. */
  failures = 0;

  constructor(session: Session, partial: boolean) {
    this.#session = session;
    this.#partial = partial;
  }

  /** Checks a written type, or the declaration of a value, and all that it refers to. */
  check(node: ts.Node): void {
    this.#follow(node, "needed");
    this.#drain();
  }

  /** Checks what a function returns, and not its parameters, which may be injected. */
  checkResult(declaration: ts.SignatureDeclaration): void {
    if (declaration.type) return this.check(declaration.type);
    for (const result of returnedBy(declaration)) this.#follow(result, "related");
    this.#drain();
  }

  #drain(): void {
    for (const [next, bearing] of this.#queue) this.#visit(next, bearing);
    this.#queue.length = 0;
  }

  #follow(node: ts.Node, bearing: Bearing): void {
    const seen = this.#seen.get(node);
    if (seen === "needed" || seen === bearing || this.#isSettled(bearing)) return;
    this.#seen.set(node, bearing);
    if (!this.#session.isStandard(node)) this.#queue.push([node, bearing]);
  }

  /** A related name only decides whether a partial program will do. */
  #isSettled(bearing: Bearing): boolean {
    return bearing === "related" && (!this.#partial || this.#session.incomplete);
  }

  #visit(node: ts.Node | undefined, bearing: Bearing): void {
    if (!node || this.#isSettled(bearing) || ts.isDecorator(node)) return;
    if (ts.isHeritageClause(node) && node.token === ts.SyntaxKind.ImplementsKeyword) return;
    if (ts.isSourceFile(node) || ts.isModuleDeclaration(node)) return;
    if (ts.isFunctionLike(node)) return this.#visitFunction(node, bearing);
    if (ts.isBindingElement(node)) this.#follow(node.parent.parent, bearing);
    if (ts.isShorthandPropertyAssignment(node)) return this.#visit(node.name, "related");
    if (isValueDeclaration(node))
      return this.#visit(node.type ?? node.initializer, node.type ? bearing : "related");
    if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
      if (isUsedAsValue(node)) this.#lookUp(node, "related");
      return;
    }
    const name = ts.isTypeQueryNode(node) ? node.exprName : referenceName(node);
    if (name && (ts.isEntityName(name) || ts.isPropertyAccessExpression(name)))
      this.#lookUp(name, bearing);
    const isExpression = ts.isExpression(node) && !name;
    ts.forEachChild(node, (child) => {
      const isMember = ts.isClassElement(child) || ts.isTypeElement(child);
      if (isMember && isPrivate(child)) return;
      this.#visit(child, isExpression || (isMember && !this.#isData(child)) ? "related" : bearing);
    });
  }

  #visitFunction(node: ts.SignatureDeclaration, bearing: Bearing): void {
    for (const parameter of node.parameters) this.#visit(parameter.type, "related");
    if (node.type) this.#visit(node.type, bearing);
    else for (const result of returnedBy(node)) this.#visit(result, "related");
  }

  /** A library's members are checked as they are read, since most never are. */
  #isData(member: ts.Node): boolean {
    if (!this.#session.isOwn(member)) return false;
    const isField = ts.isPropertySignature(member) || ts.isPropertyDeclaration(member);
    return ts.isIndexSignatureDeclaration(member) || (isField && !isHidden(member));
  }

  #lookUp(name: ts.Node, bearing: Bearing): void {
    const text = ts.isIdentifier(name) ? name.text : "";
    if (["const", "undefined", "globalThis", "arguments", "this"].includes(text)) return;
    const symbol = this.#session.symbolAt(name);
    for (const declaration of symbol?.declarations ?? []) this.#follow(declaration, bearing);
    const isMade = symbol && symbol.flags & ts.SymbolFlags.Property && symbol.name !== "unknown";
    const isField = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name;
    if (symbol?.declarations?.length || isMade || isField) return;
    this.#session.incomplete = true;
    if (bearing === "related") return;
    this.failures++;
    const isNodes = /^(Buffer|NodeJS\.\w+)$/.test(name.getText());
    const hint = isNodes
      ? 'It is in `@types/node`, which a tsconfig names as `"types": ["node"]`. '
      : "";
    this.#session.fail("unresolved-type", spanOf(name), { name: name.getText(), hint });
  }
}

function isUsedAsValue(name: ts.Identifier | ts.PrivateIdentifier): boolean {
  const { parent } = name;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isTypeNode(parent) || ts.isQualifiedName(parent)) return false;
  return ts.isPropertyAccessExpression(parent) || (parent as ts.NamedDeclaration).name !== name;
}
