// Follows a written type through the operators that compute one type from another.
import { constituentsOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { lineageOf } from "../members.ts";
import type { WrittenTypes } from "./annotations.ts";
import { type Bindings, type Bound, guardsIn, type Written } from "./written.ts";

/** The standard types that hold the value of their argument, and no more. */
export const wrappers: ReadonlySet<string> = new Set(
  "Promise PromiseLike Awaited NoInfer Uppercase Lowercase Capitalize Uncapitalize".split(" "),
);

/** `Partial` and its kin keep what is known of their source. A `Record` has a key and a value. */
export function followMapped(
  types: WrittenTypes,
  node: ts.MappedTypeNode,
  bindings?: Bindings,
): Written | undefined {
  const { type, typeParameter } = node;
  const keys = typeParameter.constraint;
  const source =
    (keys && ts.isTypeOperatorNode(keys) && keys.type) ||
    (type && ts.isIndexedAccessTypeNode(type) && type.objectType);
  const value = !source || types.session.isOwn(node) ? types.of(type, bindings) : undefined;
  const each = guardsIn(value).length > 0 ? value : undefined;
  if (!source) return types.make({ parts: [types.of(keys, bindings), value], each });
  return types.merge([types.withoutAliases(types.of(source, bindings)), types.make({ each })]);
}

/** Follows `infer`, a filter such as `Exclude`, and a deep transform that keeps primitives. */
export function followConditional(
  types: WrittenTypes,
  node: ts.ConditionalTypeNode,
  outer?: Bindings,
): Written | undefined {
  const bindings = new Map(outer);
  const leavesOf = (branch: ts.TypeNode): ts.TypeNode[] => {
    if (!ts.isConditionalTypeNode(branch)) return [branch];
    bindInferred(types, branch.extendsType, () => types.of(branch.checkType, bindings), bindings);
    return [branch.trueType, branch.falseType].flatMap(leavesOf);
  };
  const { NeverKeyword, AnyKeyword, UnknownKeyword } = ts.SyntaxKind;
  const all = leavesOf(node).filter((leaf) => leaf.kind !== NeverKeyword);
  const leaves =
    all.length > 1 ? all.filter(({ kind }) => kind !== AnyKeyword && kind !== UnknownKeyword) : all;
  if (leaves.length === 1) return types.of(leaves[0], bindings);
  const passes = leaves.find((leaf) => leaf.getText() === node.checkType.getText());
  const named = types.session.isOwn(node) ? leaves.map((leaf) => types.of(leaf)) : [];
  const untraced = guardsIn(...named, passes ? undefined : types.make({ bindings }));
  return types.merge([types.of(passes, bindings), types.make({ untraced })]);
}

/** Binds each `infer` in a pattern to its part of the type that is matched. */
function bindInferred(
  types: WrittenTypes,
  pattern: ts.Node,
  matched: () => Written | undefined,
  bindings: Map<ts.Symbol, Bound>,
): void {
  const into = (
    inner: ts.Node | undefined,
    part: (whole: Written) => Written | undefined,
  ): void => {
    if (inner)
      bindInferred(
        types,
        inner,
        () => {
          const whole = matched();
          return whole && (whole.untraced ? anywhereIn(whole) : part(whole));
        },
        bindings,
      );
  };
  const anywhereIn = (whole: Written): Written | undefined =>
    types.make({ untraced: guardsIn(whole) });
  const name = ts.isTypeReferenceNode(pattern) ? pattern.typeName.getText() : "";
  if (ts.isInferTypeNode(pattern)) {
    const written = matched();
    const type = types.session.checker.getTypeFromTypeNode(pattern);
    if (written) bindings.set(type.symbol, { type, written });
  } else if (ts.isParenthesizedTypeNode(pattern) || ts.isTypeOperatorNode(pattern)) {
    bindInferred(types, pattern.type, matched, bindings);
  } else if (ts.isArrayTypeNode(pattern)) {
    into(pattern.elementType, (whole) =>
      whole.parts?.length === 1 ? whole.parts[0] : anywhereIn(whole),
    );
  } else if (ts.isFunctionTypeNode(pattern)) {
    for (const [index, { type, dotDotDotToken }] of pattern.parameters.entries())
      into(type, ({ takes }) =>
        dotDotDotToken ? types.make({ parts: takes?.parts?.slice(index) }) : takes?.parts?.[index],
      );
    into(pattern.type, ({ gives }) => gives);
  } else if (wrappers.has(name)) {
    ts.forEachChild(pattern, (child) => bindInferred(types, child, matched, bindings));
  } else {
    ts.forEachChild(pattern, (child) => into(child, anywhereIn));
  }
}

export function followIndexed(
  types: WrittenTypes,
  node: ts.IndexedAccessTypeNode,
  bindings?: Bindings,
): Written | undefined {
  const { checker } = types.session;
  const { type, written } = types.bind(node.objectType, bindings);
  const index = types.bind(node.indexType, bindings).type;
  const keys = constituentsOf(index);
  const properties = keys.flatMap(
    (key) => (key.isStringLiteral() && checker.getPropertyOfType(type, key.value)) || [],
  );
  if (properties.length > 0) {
    const bounds = properties.map((property) => ({
      type: checker.getTypeOfSymbol(property),
      written:
        types.borrowed(lineageOf(types.session, property), written?.bindings) ?? written?.each,
    }));
    if (bounds.length === 1) return bounds[0]!.written;
    const isGuarded = guardsIn(...bounds.map((each) => each.written)).length > 0;
    return isGuarded ? types.union(bounds) : undefined;
  }
  if (written?.untraced) return types.make({ untraced: written.untraced });
  if (
    index.flags & ts.TypeFlags.Index ||
    (index.isTypeParameter() && methodParameterOf(index.symbol))
  ) {
    const bound = checker.getBaseConstraintOfType(index);
    const mayBe = (key: string): boolean =>
      !bound || checker.isTypeAssignableTo(checker.getStringLiteralType(key), bound);
    return types.make({
      untraced: [...types.guardedIn(type, "encode")].flatMap(([key, declaration]) =>
        mayBe(key) ? [declaration] : [],
      ),
    });
  }
  if (index.isNumberLiteral() && (written?.parts?.length ?? 0) > 1)
    return written?.parts?.[index.value];
  if (!checker.isTupleType(type))
    return index.isTypeParameter() ? undefined : written?.parts?.at(-1);
  if (index.isNumberLiteral()) return written?.parts?.[index.value];
  const items = checker.getTypeArguments(type as ts.TypeReference);
  return types.union(items.map((item, at) => ({ type: item, written: written?.parts?.[at] })));
}

/** A helper such as `Get<User, "home.zip">` that comes to the type of the guarded property it names. */
export function followPath(
  types: WrittenTypes,
  node: ts.NodeWithTypeArguments,
  [whole, path]: readonly Bound[],
): Written | undefined {
  if (!whole || !path?.type.isStringLiteral() || !ts.isTypeReferenceNode(node)) return undefined;
  const { checker } = types.session;
  let { type } = whole;
  let property;
  for (const key of path.type.value.split(".")) {
    property = checker.getNonNullableType(type).getProperty(key);
    if (!property) return undefined;
    type = checker.getTypeOfSymbol(property);
  }
  const isSame =
    checker.getNonNullableType(checker.getTypeFromTypeNode(node)) ===
    checker.getNonNullableType(type);
  const written = isSame ? types.borrowed(lineageOf(types.session, property!)) : undefined;
  return guardsIn(written).length > 0 ? written : undefined;
}

/** A method's own type parameter, which stands for its bound. */
export function methodParameterOf(symbol: ts.Symbol): ts.TypeParameterDeclaration | undefined {
  return symbol.declarations
    ?.filter(ts.isTypeParameterDeclaration)
    .find(({ parent }) => ts.isFunctionLike(parent));
}
