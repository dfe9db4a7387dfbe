// An inferred type keeps no trace of the alias or the property that its value was taken from. This
// follows an expression back to them, through whatever passes a value on as it is.
import { isHidden } from "../../comments/docs.ts";
import { ts } from "../../typescript.ts";
import { guardedPropertiesOf, lineageOf } from "../tags/guards.ts";
import { returnedBy } from "../resolution.ts";
import { constituentsOf, type Session } from "../session.ts";

export interface Origins {
  /** The written types of the values that may be passed on. */
  readonly types: readonly ts.Node[];
  /** The `@hidden` declarations among those values. */
  readonly hidden: readonly ts.Declaration[];
}

/** Where a declaration with no written type gets its value, or a function its result. */
export function originsOf(session: Session, declaration: ts.Node): Origins {
  return new Trace(session).from(declaration);
}

const { QuestionQuestionToken, BarBarToken, AmpersandAmpersandToken, CommaToken, EqualsToken } =
  ts.SyntaxKind;

class Trace {
  readonly #session: Session;
  /** Grows while it is walked. */
  readonly #nodes = new Set<ts.Node>();
  readonly #hidden = new Set<ts.Declaration>();

  constructor(session: Session) {
    this.#session = session;
  }

  from(start: ts.Node): Origins {
    const types: ts.Node[] = [];
    this.#nodes.add(start);
    for (const node of this.#nodes) {
      const isType = ts.isTypeNode(node) && !ts.isExpression(node);
      if (isType) types.push(node);
      else for (const next of this.#sourcesOf(node)) if (next) this.#nodes.add(next);
    }
    return { types, hidden: [...this.#hidden] };
  }

  #sourcesOf(node: ts.Node): readonly (ts.Node | undefined)[] {
    const { checker } = this.#session;
    if (ts.isIdentifier(node)) return this.#named(this.#session.symbolAt(node));
    if (ts.isShorthandPropertyAssignment(node))
      return this.#named(checker.getShorthandAssignmentValueSymbol(node));
    if (ts.isPropertyAccessExpression(node))
      return this.#member(this.#session.symbolAt(node.name), node.expression);
    if (ts.isElementAccessExpression(node)) return this.#element(node);
    if (ts.isBindingElement(node)) return this.#destructured(node);
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) return this.#returned(node);
    if (ts.isFunctionLike(node)) return node.type ? [node.type] : returnedBy(node);
    if (ts.isAssertionExpression(node))
      return [ts.isConstTypeReference(node.type) ? node.expression : node.type];
    if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
    if (ts.isBinaryExpression(node)) return operandsOf(node);
    if (ts.isArrayLiteralExpression(node)) return node.elements;
    // A named property is followed when it is read, if it is still in the type by then.
    if (ts.isObjectLiteralExpression(node))
      return node.properties.filter(({ name }) => !name || ts.isComputedPropertyName(name));
    if (node.kind === ts.SyntaxKind.ThisKeyword)
      return (
        ts
          .findAncestor(node, ts.isClassLike)
          ?.heritageClauses?.flatMap(({ types }) =>
            types.flatMap((base) => base.typeArguments ?? []),
          ) ?? []
      );
    if (isWrapper(node)) return [node.expression];
    return ts.isExpression(node) ? [] : declaredSourcesOf(node as ts.VariableDeclaration);
  }

  #named(symbol: ts.Symbol | undefined): readonly ts.Declaration[] {
    const isImport = symbol && symbol.flags & ts.SymbolFlags.Alias;
    const target = isImport ? this.#session.checker.getAliasedSymbol(symbol) : symbol;
    const declarations = target ? lineageOf(this.#session, target) : [];
    for (const each of declarations) {
      if (this.#session.isOwn(each) && isValue(each) && isHidden(each)) this.#hidden.add(each);
    }
    return declarations;
  }

  /** What a type parameter stands for is told by the object that has the member. */
  #member(symbol: ts.Symbol | undefined, owner: ts.Node): readonly ts.Node[] {
    const declarations = this.#named(symbol);
    const isOpen = (each: ts.Node): boolean =>
      this.#mentions((each as ts.PropertySignature).type, (parameter) => parameter.parent !== each);
    return declarations.length === 0 || declarations.some(isOpen)
      ? [...declarations, owner]
      : declarations;
  }

  #element({ expression, argumentExpression }: ts.ElementAccessExpression): readonly ts.Node[] {
    const { checker } = this.#session;
    const boundOf = (node: ts.Node): ts.Type => {
      const type = checker.getTypeAtLocation(node);
      return checker.getNonNullableType(checker.getBaseConstraintOfType(type) ?? type);
    };
    const owner = boundOf(expression);
    return constituentsOf(boundOf(argumentExpression)).flatMap((key) =>
      this.#member(key.isStringLiteral() ? owner.getProperty(key.value) : undefined, expression),
    );
  }

  #destructured(element: ts.BindingElement): readonly (ts.Node | undefined)[] {
    const { parent: pattern, propertyName = element.name, dotDotDotToken, initializer } = element;
    const isNamed = ts.isObjectBindingPattern(pattern) && !dotDotDotToken && "text" in propertyName;
    const property = isNamed
      ? this.#session.checker.getTypeAtLocation(pattern).getProperty(propertyName.text)
      : undefined;
    return [...this.#member(property, pattern.parent), initializer];
  }

  /** A function passes on only the arguments whose types its own type parameters carry. */
  #returned(call: ts.CallExpression | ts.NewExpression): readonly (ts.Node | undefined)[] {
    const { checker } = this.#session;
    const { expression: callee, arguments: given = [], typeArguments } = call;
    const declaration = checker.getResolvedSignature(call)?.getDeclaration();
    if (!declaration) return typeArguments ?? [];
    const [first] = given;
    if (first && /^Object\.(values|entries)$/.test(callee.getText())) {
      const hidden = guardedPropertiesOf(this.#session, checker.getTypeAtLocation(first), "encode");
      for (const each of hidden.values()) this.#hidden.add(each);
    }
    const isOwnParameter = ({ parent }: ts.Node): boolean =>
      parent === declaration ||
      (ts.isConstructorDeclaration(declaration) && parent === declaration.parent);
    const carries = (parameter?: ts.ParameterDeclaration): boolean =>
      this.#mentions(parameter?.type, isOwnParameter);
    const [self, ...others] = declaration.parameters;
    const takesThis = self?.name.getText() === "this";
    const parameters = takesThis ? others : declaration.parameters;
    const passesReceiver =
      (takesThis && carries(self)) ||
      this.#mentions(declaration.type, (each) => !isOwnParameter(each));
    return [
      ts.isConstructorDeclaration(declaration) ? undefined : declaration,
      passesReceiver ? receiverOf(call) : undefined,
      ...(typeArguments ??
        given.filter((_, index) => carries(parameters[index] ?? parameters.at(-1)))),
    ];
  }

  /** Whether a written type names `this`, or a type parameter that passes the test. */
  #mentions(type: ts.Node | undefined, test: (parameter: ts.Declaration) => boolean): boolean {
    if (!type) return false;
    if (ts.isThisTypeNode(type)) return test(type as ts.Node as ts.Declaration);
    const symbol = ts.isTypeReferenceNode(type) ? this.#session.symbolAt(type.typeName) : undefined;
    if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter)
      return symbol.declarations?.some(test) ?? false;
    return ts.forEachChild(type, (child) => this.#mentions(child, test)) ?? false;
  }
}

/** On a class or a function, `@hidden` is TypeDoc's. */
function isValue(node: ts.Node): boolean {
  if (ts.isFunctionLike(node)) return ts.isAccessor(node);
  return !ts.isClassLike(node) && !ts.isModuleDeclaration(node);
}

function isWrapper(node: ts.Node): node is ts.ParenthesizedExpression {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isAwaitExpression(node) ||
    ts.isSpreadElement(node) ||
    ts.isSpreadAssignment(node) ||
    ts.isExportAssignment(node)
  );
}

function operandsOf({ left, operatorToken: { kind }, right }: ts.BinaryExpression): ts.Node[] {
  if (kind === QuestionQuestionToken || kind === BarBarToken) return [left, right];
  return [AmpersandAmpersandToken, CommaToken, EqualsToken].includes(kind) ? [right] : [];
}

function receiverOf({ expression }: ts.CallExpression | ts.NewExpression): ts.Node | undefined {
  return ts.isPropertyAccessExpression(expression) ? expression.expression : undefined;
}

/** What a block assigns to a local variable, or adds to it. */
function storedIn(variable: string, block: ts.Node): ts.Node[] {
  const stored: ts.Node[] = [];
  const isVariable = (node?: ts.Node): boolean =>
    node !== undefined && ts.isIdentifier(node) && node.text === variable;
  const search = (node: ts.Node): void => {
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === EqualsToken) {
      const { left, right } = node;
      if (isVariable(ts.isElementAccessExpression(left) ? left.expression : left))
        stored.push(right);
    } else if (ts.isCallExpression(node) && isVariable(receiverOf(node))) {
      if (/\.(push|unshift)$/.test(node.expression.getText())) stored.push(...node.arguments);
    }
    ts.forEachChild(node, search);
  };
  search(block);
  return stored;
}

/** A loop's variable comes from its list, and a callback's parameter from the call that it is in. */
function declaredSourcesOf(
  node: ts.VariableDeclaration | ts.ParameterDeclaration,
): (ts.Node | undefined)[] {
  if (node.type) return [node.type];
  const holder = (node.parent as ts.Node | undefined)?.parent;
  if (holder && ts.isForOfStatement(holder)) return [holder.expression];
  if (holder && ts.isVariableStatement(holder) && ts.isBlock(holder.parent))
    return [node.initializer, ...storedIn(node.name.getText(), holder.parent)];
  if (node.initializer) return [node.initializer];
  if (!holder || !ts.isParameter(node) || !ts.isCallExpression(holder)) return [];
  return [receiverOf(holder), ...holder.arguments.filter((each) => !ts.isFunctionLike(each))];
}
