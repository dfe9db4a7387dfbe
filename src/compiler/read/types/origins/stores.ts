// Finds the places that put a value into a variable or a field after it is declared.
import { ts } from "../../typescript.ts";
import { lineageOf } from "../members.ts";
import type { Session } from "../session.ts";
import { assignments } from "./operands.ts";

interface Store {
  readonly target: ts.MemberName;
  /** As in `target = value`, `({ a: target } = value)`, `target.a = value` and `target.push(…)`. */
  readonly kind: "whole" | "pattern" | "entry" | "method";
  /** For a method, the call. */
  readonly value: ts.Expression;
}

const indexes = new WeakMap<ts.SourceFile, ReadonlyMap<string, Store[]>>();

/** The stores of each name, sorted by what they write to. That depends on the whole program. */
const resolved = new WeakMap<ts.Program, Map<Store[], Map<ts.Node, Store[]>>>();

export function storesInto(
  session: Session,
  declaration: ts.Node,
  name: string,
  file: ts.SourceFile,
): Store[] {
  const namesakes = indexes.getOrInsertComputed(file, indexOf).get(name);
  if (!namesakes) return [];
  const known = resolved.getOrInsertComputed(session.program, () => new Map());
  const byTarget = known.getOrInsertComputed(namesakes, () => {
    const groups = new Map<ts.Node, Store[]>();
    for (const store of namesakes) {
      const symbol = session.symbolAt(store.target);
      for (const each of symbol ? lineageOf(session, symbol) : [])
        groups.getOrInsert(each, []).push(store);
    }
    return groups;
  });
  return byTarget.get(declaration) ?? [];
}

function indexOf(file: ts.SourceFile): Map<string, Store[]> {
  const stores: Store[] = [];
  const add = (kind: Store["kind"], into: ts.Node | undefined, value: ts.Expression): void => {
    for (const target of namesIn(into)) stores.push({ target, kind, value });
  };
  const visit = (node: ts.Node): void => {
    if (ts.isBinaryExpression(node) && assignments.includes(node.operatorToken.kind)) {
      const { left, right } = node;
      add(ts.isObjectLiteralExpression(left) ? "pattern" : "whole", left, right);
      if (ts.isPropertyAccessExpression(left)) add("entry", left.expression, right);
    } else if (ts.isForOfStatement(node)) {
      add("whole", node.initializer, node.expression);
    } else if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
      const { expression: receiver, name } = node.expression;
      const [first, ...others] = node.arguments;
      if (name.text !== "assign" || receiver.getText() !== "Object") add("method", receiver, node);
      else for (const other of others) add("whole", first, other);
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return Map.groupBy(stores, ({ target }) => target.text);
}

/** What is written to through an expression: `rows` in `this.rows[0]`, or each name in a pattern. */
function namesIn(node: ts.Node | undefined): ts.MemberName[] {
  if (!node || ts.isAssertionExpression(node) || ts.isCallExpression(node)) return [];
  if (ts.isMemberName(node)) return [node];
  if (ts.isPropertyAccessExpression(node) || ts.isShorthandPropertyAssignment(node))
    return [node.name];
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(namesIn);
  if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap(namesIn);
  if (ts.isPropertyAssignment(node)) return namesIn(node.initializer);
  if (ts.isBinaryExpression(node)) return namesIn(node.left);
  return namesIn((node as Partial<ts.NonNullExpression>).expression);
}
