import { ts } from "./typescript.ts";

/** The checker gives a name that does not resolve a type of its own, which only acts as `any`. */
export function isUnresolved(type: ts.Type): boolean {
  const { flags, intrinsicName } = type as ts.Type & { readonly intrinsicName?: string };
  return (flags & ts.TypeFlags.Any) !== 0 && intrinsicName !== "any";
}

/** Whether any name inside a node does not resolve. */
export function mentionsUnresolved(checker: ts.TypeChecker, node: ts.Node): boolean {
  if (ts.isTypeReferenceNode(node) && isUnresolved(checker.getTypeFromTypeNode(node))) return true;
  return ts.forEachChild(node, (child) => mentionsUnresolved(checker, child)) ?? false;
}
