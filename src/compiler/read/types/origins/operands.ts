import { ts } from "../../typescript.ts";

const Kind = ts.SyntaxKind;

export const assignments: readonly ts.SyntaxKind[] = [
  Kind.EqualsToken,
  Kind.QuestionQuestionEqualsToken,
  Kind.BarBarEqualsToken,
  Kind.AmpersandAmpersandEqualsToken,
];

/** What an expression may pass on as it is. Any other operator, or a template, computes a new value. */
export function operandsOf(node: ts.Node): readonly ts.Node[] {
  if (isAsserted(node)) return [node.type];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isArrayLiteralExpression(node))
    return node.elements.map((each) => (ts.isSpreadElement(each) ? each.expression : each));
  if (ts.isObjectBindingPattern(node)) return [node.parent];
  if (ts.isBinaryExpression(node)) {
    const { left, operatorToken, right } = node;
    if ([Kind.AmpersandAmpersandToken, Kind.CommaToken].includes(operatorToken.kind))
      return [right];
    const passing = [Kind.QuestionQuestionToken, Kind.BarBarToken, ...assignments];
    return passing.includes(operatorToken.kind) ? [left, right] : [];
  }
  // A named property is followed when it is read, if it is still in the type by then.
  if (ts.isObjectLiteralExpression(node))
    return node.properties.flatMap((each): ts.Node[] => {
      if (!each.name) return [each];
      return ts.isComputedPropertyName(each.name) ? [each, each.name] : [];
    });
  if (node.kind === Kind.ThisKeyword) {
    const clauses = ts.findAncestor(node, ts.isClassLike)?.heritageClauses ?? [];
    return clauses.flatMap(({ types }) => types.flatMap((base) => base.typeArguments ?? []));
  }
  // Whatever else wraps one expression: parentheses, `await`, `!`, a spread, `export default`.
  const { expression } = node as Partial<ts.AwaitExpression>;
  return expression && !ts.isTypeOfExpression(node) ? [expression] : [];
}

export function isAsserted(node: ts.Node): node is ts.AssertionExpression {
  return ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type);
}
