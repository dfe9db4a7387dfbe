// Small questions to the type checker that several readers share.
import { relativePath } from "../model/paths.ts";
import type { Span } from "../model/span.ts";
import type { Reading } from "./reading.ts";
import { ts } from "./typescript.ts";

export function hasModifier(node: ts.Declaration, flags: ts.ModifierFlags): boolean {
  return (ts.getCombinedModifierFlags(node) & flags) !== 0;
}

export function hasFlags(type: ts.Type, flags: ts.TypeFlags): boolean {
  return (type.flags & flags) !== 0;
}

export function spanOf(node: ts.Node): Span {
  const file = node.getSourceFile();
  return { file: file.fileName, start: node.getStart(file), end: node.end };
}

/** The name of a declaration where it has one, as that is the shortest thing to underline. */
export function nameSpanOf(node: ts.Node): Span {
  return spanOf(ts.getNameOfDeclaration(node as ts.Declaration) ?? node);
}

export function writtenNameOf(node: ts.Declaration): string | undefined {
  const name = ts.isExportAssignment(node) ? undefined : ts.getNameOfDeclaration(node);
  return name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? name.text : undefined;
}

export function followAlias(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

export function constituentsOf(type: ts.Type): readonly ts.Type[] {
  return type.isUnion() ? type.types : type.flags & ts.TypeFlags.Never ? [] : [type];
}

export function isUndefined(type: ts.Type): boolean {
  return hasFlags(type, ts.TypeFlags.VoidLike);
}

export function isNullish(type: ts.Type): boolean {
  return hasFlags(type, ts.TypeFlags.VoidLike | ts.TypeFlags.Null);
}

/** The name by which a written type refers to a declaration. */
export function referenceName(node: ts.Node): ts.Node | undefined {
  if (ts.isTypeReferenceNode(node)) return node.typeName;
  if (ts.isExpressionWithTypeArguments(node)) return node.expression;
  return ts.isImportTypeNode(node) ? node.qualifier : undefined;
}

/** The elements' types of an array or a tuple. */
export function elementsOf(checker: ts.TypeChecker, type: ts.Type): readonly ts.Type[] | undefined {
  const isList = checker.isArrayType(type) || checker.isTupleType(type);
  return isList
    ? checker.getTypeArguments(type as ts.TypeReference).flatMap(constituentsOf)
    : undefined;
}

export function awaitedResultOf(checker: ts.TypeChecker, signature: ts.Signature): ts.Type {
  const returned = signature.getReturnType();
  return checker.getAwaitedType(returned) ?? returned;
}

/** The expressions from which a function's return type is inferred. */
export function returnedBy(declaration: ts.SignatureDeclaration): ts.Node[] {
  const { body } = declaration as ts.FunctionLikeDeclaration;
  if (!body || !ts.isBlock(body)) return body ? [body] : [];
  const found: ts.Node[] = [];
  const search = (node: ts.Node): void => {
    if ((ts.isReturnStatement(node) || ts.isYieldExpression(node)) && node.expression)
      found.push(node.expression);
    else if (!ts.isFunctionLike(node)) ts.forEachChild(node, search);
  };
  search(body);
  return found;
}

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

/** Written in this project, or in a workspace beside it. */
export function isOwn(reading: Reading, node: ts.Node): boolean {
  return isOwnFile(reading, node.getSourceFile().fileName);
}

export function isOwnFile({ project }: Reading, path: string): boolean {
  const isInstalled =
    path.includes("/node_modules/") &&
    /(^|\/)node_modules\//.test(relativePath(project.root, path));
  return !isInstalled && !project.packages.isMcpgen(path);
}
