import type { Json } from "../../../../runtime/codecs/json.ts";
import { branchesOf } from "../../../model/shape-queries.ts";
import type { Default, Shape } from "../../../model/shape.ts";
import type { Span } from "../../../model/span.ts";
import type { Docs, Tag } from "../../comments/docs.ts";
import { spanOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import type { Comment, Place, Session } from "../session.ts";
import type { PropertySource } from "../shapes/properties.ts";
import { tryValue } from "./trial.ts";

/** The default of a property or a parameter: from its initializer, its comment or its type's. */
export function defaultOf(
  session: Session,
  place: Place,
  shape: Shape,
  comments: readonly Comment[],
  { initializer, patch }: Pick<PropertySource, "initializer" | "patch">,
): Default | undefined {
  if (initializer) {
    const value = literalOf(initializer, session.checker);
    // JavaScript applies a parameter's. No constructor runs for a class, so there the decoder does.
    const applied = !patch && ts.isPropertyDeclaration(initializer.parent);
    return value === undefined
      ? undefined
      : checked(session, place, shape, { value, applied }, spanOf(initializer));
  }
  const own = taggedDefault(session, place, shape, comments);
  if (patch || !shape.default?.applied || own) return patch ? undefined : (own ?? shape.default);
  // The type's default has to meet this property's constraints too.
  return checked(session, place, shape, shape.default, place);
}

/** A library applies its own defaults, so they are only described, and only where they make sense. */
export function taggedDefault(
  session: Session,
  place: Place,
  shape: Shape,
  comments: readonly Comment[],
): Default | undefined {
  for (const { node, docs } of comments.toReversed()) {
    const tag = defaultTag(docs);
    if (!tag || tag.value === "undefined") continue;
    const readings = readingsOf(session, tag.value, node, shape);
    const fitting = readings.find((reading) => tryValue(shape, reading) === undefined);
    if (!session.isOwn(node))
      return fitting === undefined ? undefined : { value: fitting, applied: false };
    const value = fitting === undefined ? readings[0] : fitting;
    if (value !== undefined)
      return checked(session, place, shape, { value, applied: true }, tag.span);
    session.fail("invalid-default", tag.span, {
      path: place.path,
      problem: `\`${tag.value}\` is not a literal`,
    });
  }
  return undefined;
}

export function defaultTag({ tags }: Docs): Tag | undefined {
  return tags.findLast(({ name }) => name === "default" || name === "defaultValue");
}

function checked(
  session: Session,
  place: Place,
  shape: Shape,
  fallback: Default,
  at: Span | Place,
): Default {
  session.defer(() => {
    const problem = shape.kind !== "never" && tryValue(shape, fallback.value);
    if (problem) session.fail("invalid-default", at, { path: place.path, problem });
  });
  return fallback;
}

function hasErrors(node: ts.Node): boolean {
  return (node.flags & ts.NodeFlags.ThisNodeHasError) !== 0 || !!ts.forEachChild(node, hasErrors);
}

/** A literal in JavaScript's syntax; the name of a constant or an enum's member; or one bare word. */
function readingsOf(session: Session, written: string, scope: ts.Node, shape: Shape): Json[] {
  const text = written.replaceAll(/^```\w*\s*|\s*```$/g, "");
  const file = ts.createSourceFile("default.ts", `(${text}\n)`, ts.ScriptTarget.Latest);
  const [statement, extra] = file.statements;
  const expression =
    statement &&
    !extra &&
    !hasErrors(file) &&
    ts.isExpressionStatement(statement) &&
    statement.expression;
  const literal = expression ? literalOf(expression) : undefined;
  const named = constantNamed(session, text, scope);
  const takesText = branchesOf(shape).some(({ kind }) =>
    ["string", "literal", "builtin"].includes(kind),
  );
  const isWord = takesText && text !== "null" && /^[\p{L}\d_./:@+#~*-]+$/u.test(text);
  return [literal, named, isWord ? text : undefined].filter((reading) => reading !== undefined);
}

function constantNamed({ checker }: Session, text: string, scope: ts.Node): Json | undefined {
  const [, head, member] = /^(?:\{@link\s+)?([A-Z]\w*)(?:\.(\w+))?\}?$/.exec(text) ?? [];
  const symbol = head && checker.resolveName(head, scope, ts.SymbolFlags.Value, true);
  const target = symbol && (member ? checker.getTypeOfSymbol(symbol).getProperty(member) : symbol);
  return target ? valueOfType(checker, checker.getTypeOfSymbol(target)) : undefined;
}

function valueOfType(checker: ts.TypeChecker, type: ts.Type): Json | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  return type.flags & ts.TypeFlags.BooleanLiteral
    ? checker.typeToString(type) === "true"
    : undefined;
}

/** The JSON that an expression spells. With a checker, it may name constants too. */
function literalOf(node: ts.Expression, checker?: ts.TypeChecker): Json | undefined {
  const inner = (part: ts.Expression): Json | undefined => literalOf(part, checker);
  if (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node)
  ) {
    return inner(node.expression);
  }
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node))
    return Number.isFinite(Number(node.text)) ? Number(node.text) : undefined;
  if (ts.isBigIntLiteral(node)) return String(BigInt(node.text.slice(0, -1)));
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) {
    return node.kind === ts.SyntaxKind.TrueKeyword;
  }
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
    const value = inner(node.operand);
    return typeof value === "number" ? -value : undefined;
  }
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map(inner);
    return items.includes(undefined) ? undefined : (items as Json[]);
  }
  if (ts.isObjectLiteralExpression(node)) {
    const entries = node.properties.map((each) =>
      ts.isPropertyAssignment(each) && "text" in each.name
        ? [each.name.text, inner(each.initializer)]
        : [],
    );
    return entries.some(([, value]) => value === undefined)
      ? undefined
      : (Object.fromEntries(entries) as Json);
  }
  const isName = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
  return checker && isName ? valueOfType(checker, checker.getTypeAtLocation(node)) : undefined;
}
