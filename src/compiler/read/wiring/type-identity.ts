// When a provider returns "that very type".
import type { Reading } from "../reading.ts";
import { constituentsOf, elementsOf, followAlias, hasFlags } from "../symbols.ts";
import { ts } from "../typescript.ts";

/** The checker forgets an alias of a primitive, so such a type is known by the alias written. */
export type TypeIdentity = ts.Type | ts.TypeAliasDeclaration;

const primitive =
  ts.TypeFlags.StringLike |
  ts.TypeFlags.NumberLike |
  ts.TypeFlags.BooleanLike |
  ts.TypeFlags.BigIntLike |
  ts.TypeFlags.Any |
  ts.TypeFlags.Unknown |
  ts.TypeFlags.Never;

/** `null`, `undefined` and `Readonly` are no part of it. */
export function typeIdentityOf(
  reading: Reading,
  type: ts.Type,
  node: ts.TypeNode | undefined,
): TypeIdentity {
  const present = reading.checker.getNonNullableType(type);
  const bare =
    (present.aliasSymbol?.name === "Readonly" && present.aliasTypeArguments?.[0]) || present;
  return (node && isCommonplace(reading, bare) && aliasIn(reading.checker, node)) || bare;
}

export function nameOf(identity: TypeIdentity): string | undefined {
  const name =
    "kind" in identity ? identity.name.text : (identity.aliasSymbol ?? identity.getSymbol())?.name;
  return name && /^[A-Z]/.test(name) ? name : undefined;
}

/** A type such as `string`, `Date` or `string[]`, which ordinary arguments have too. */
export function isCommonplace(reading: Reading, identity: TypeIdentity): boolean {
  if ("kind" in identity) return false;
  const { checker, program } = reading;
  const isBuiltIn = (symbol: ts.Symbol | undefined): boolean =>
    symbol?.declarations?.some((node) =>
      program.isSourceFileDefaultLibrary(node.getSourceFile()),
    ) ?? false;
  if (hasFlags(identity, ts.TypeFlags.EnumLike)) return false;
  if (identity.aliasSymbol && !isBuiltIn(identity.aliasSymbol)) return false;
  const parts = identity.aliasTypeArguments ?? elementsOf(checker, identity);
  if (parts) return parts.every((part) => isCommonplace(reading, part));
  const isDate = identity.getSymbol()?.name === "Date" && isBuiltIn(identity.symbol);
  return isDate || constituentsOf(identity).every((member) => hasFlags(member, primitive));
}

/** The innermost alias that a type names, through `Promise` and `| undefined`. */
function aliasIn(checker: ts.TypeChecker, node: ts.TypeNode): ts.TypeAliasDeclaration | undefined {
  if (ts.isUnionTypeNode(node))
    return node.types.map((each) => aliasIn(checker, each)).find(Boolean);
  if (!ts.isTypeReferenceNode(node)) return undefined;
  const symbol = checker.getSymbolAtLocation(node.typeName);
  const [argument] = node.typeArguments ?? [];
  if (argument) return symbol?.name === "Promise" ? aliasIn(checker, argument) : undefined;
  const alias =
    symbol && followAlias(checker, symbol).declarations?.find(ts.isTypeAliasDeclaration);
  const isCircular = hasFlags(checker.getTypeFromTypeNode(node), ts.TypeFlags.Any);
  return alias && ((isCircular ? undefined : aliasIn(checker, alias.type)) ?? alias);
}
