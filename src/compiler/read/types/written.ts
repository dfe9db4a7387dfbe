// The checker forgets some of what the source says: an alias of a primitive with its tags, the order
// of a union, who wrote an `any`. This follows the written type to recover that, and nothing else.
import { readDocs } from "../docs.ts";
import { ts } from "../typescript.ts";
import { referenceName, type Session } from "./session.ts";

/** Equal ones are the same object. Where there is nothing to recover, there is none. */
export interface Written {
  /** The commented aliases that stand for this very type, innermost first. */
  readonly aliases?: readonly ts.TypeAliasDeclaration[] | undefined;
  /** Of a union. */
  readonly name?: string | undefined;
  readonly members?: readonly Bound[] | undefined;
  /** The project's own source says `any`, `unknown` or `object`. */
  readonly spelled?: boolean | undefined;
  /** An array's item; a tuple's positions; the key and value of a Map or a Record. */
  readonly parts?: readonly (Written | undefined)[] | undefined;
  /** What the type parameters in its properties stand for. */
  readonly bindings?: Bindings | undefined;
}

export interface Bound {
  /** It may still mention type parameters. */
  readonly type: ts.Type;
  readonly written: Written | undefined;
}

export type Bindings = ReadonlyMap<ts.Symbol, Bound>;

const collections = new Set(["Array", "ReadonlyArray", "Set", "ReadonlySet", "Map", "ReadonlyMap"]);
const wrappers = new Set(["Promise", "PromiseLike", "Awaited", "NoInfer"]);

export class WrittenTypes {
  readonly #session: Session;
  readonly #interned = new Map<string, Written>();
  readonly #applied = new Map<string, Written | undefined>();
  readonly #open = new Set<object>();

  constructor(session: Session) {
    this.#session = session;
  }

  of(node: ts.Node | undefined, bindings?: Bindings): Written | undefined {
    if (!node) return undefined;
    const of = (inner: ts.Node | undefined): Written | undefined => this.of(inner, bindings);
    const name = referenceName(node);
    if (name) return this.#reference(name, node as ts.NodeWithTypeArguments, bindings);
    if (ts.isParenthesizedTypeNode(node) || ts.isOptionalTypeNode(node)) return of(node.type);
    if (ts.isRestTypeNode(node) || ts.isNamedTupleMember(node)) return of(node.type);
    if (ts.isArrayTypeNode(node)) return this.#make({ parts: [of(node.elementType)] });
    if (ts.isTupleTypeNode(node)) return this.#tuple(node, bindings);
    if (ts.isTypeLiteralNode(node)) return this.#make({ bindings });
    if (ts.isUnionTypeNode(node))
      return this.#union(node.types.map((each) => this.#bind(each, bindings)));
    if (ts.isIntersectionTypeNode(node)) return this.#intersection(node, bindings);
    if (ts.isMappedTypeNode(node)) return this.#mapped(node, bindings);
    if (ts.isConditionalTypeNode(node)) return this.#conditional(node, bindings);
    if (ts.isIndexedAccessTypeNode(node)) return this.#indexed(node, bindings);
    if (ts.isTypeQueryNode(node))
      return this.ofValue(this.#session.symbolAt(node.exprName)?.declarations);
    if (ts.isTypeOperatorNode(node)) {
      return node.operator === ts.SyntaxKind.ReadonlyKeyword ? of(node.type) : undefined;
    }
    const { AnyKeyword, UnknownKeyword, ObjectKeyword } = ts.SyntaxKind;
    const isOpen = [AnyKeyword, UnknownKeyword, ObjectKeyword].includes(node.kind);
    return isOpen ? this.#make({ spelled: this.#session.isOwn(node) }) : undefined;
  }

  /** The type of a property or a variable, from each of its declarations. */
  ofValue(declarations: readonly ts.Node[] = [], bindings?: Bindings): Written | undefined {
    return this.#merge(
      declarations.map((declaration) => {
        const { type, initializer } = declaration as ts.VariableDeclaration;
        const asserted =
          initializer && ts.isAsExpression(initializer) ? initializer.type : undefined;
        return this.#guarded(declaration, () => this.of(type ?? asserted, bindings));
      }),
    );
  }

  /** An alias, an interface or a class, given these type arguments. */
  ofSymbol(symbol: ts.Symbol | undefined, given: readonly Bound[] = []): Written | undefined {
    if (!symbol || this.#open.has(symbol)) return undefined;
    const key = `${this.#session.id(symbol)} ${given.map((bound) => this.#keyOf(bound)).join()}`;
    return this.#applied.getOrInsertComputed(key, () =>
      this.#guarded(symbol, () =>
        this.#merge((symbol.declarations ?? []).map((each) => this.#declaration(each, given))),
      ),
    );
  }

  withoutAliases(written: Written | undefined): Written | undefined {
    return written?.aliases ? this.#make({ ...written, aliases: undefined }) : written;
  }

  #guarded(declared: object, follow: () => Written | undefined): Written | undefined {
    if (this.#open.has(declared)) return undefined;
    this.#open.add(declared);
    const written = follow();
    this.#open.delete(declared);
    return written;
  }

  #reference(name: ts.Node, node: ts.NodeWithTypeArguments, bindings?: Bindings) {
    const symbol = this.#session.symbolAt(name);
    if (!symbol) return undefined;
    if (symbol.flags & ts.SymbolFlags.TypeParameter) return bindings?.get(symbol)?.written;
    const given = (node.typeArguments ?? []).map((argument) => this.#bind(argument, bindings));
    const isStandard = symbol.declarations?.some((each) => this.#session.isStandard(each));
    if (isStandard && wrappers.has(symbol.name)) return given[0]?.written;
    if (isStandard && collections.has(symbol.name)) {
      return this.#make({ parts: given.map((bound) => bound.written) });
    }
    return this.ofSymbol(symbol, given);
  }

  #declaration(declaration: ts.Declaration, given: readonly Bound[]): Written | undefined {
    const isAlias = ts.isTypeAliasDeclaration(declaration);
    if (!isAlias && !ts.isInterfaceDeclaration(declaration) && !ts.isClassLike(declaration))
      return undefined;
    const bindings = new Map<ts.Symbol, Bound>();
    for (const [index, parameter] of (declaration.typeParameters ?? []).entries()) {
      const bound = given[index] ?? (parameter.default && this.#bind(parameter.default, bindings));
      if (bound?.written) bindings.set(this.#session.symbolAt(parameter.name)!, bound);
    }
    if (!isAlias) {
      const extended = declaration.heritageClauses?.find(
        (clause) => clause.token === ts.SyntaxKind.ExtendsKeyword,
      );
      const bases = (extended?.types ?? []).map((base) =>
        this.withoutAliases(this.of(base, bindings)),
      );
      return this.#merge([this.#make({ bindings }), ...bases]);
    }
    const inner = this.of(declaration.type, bindings);
    if (this.#session.isStandard(declaration)) return inner;
    const { summary, tags } = readDocs(declaration);
    const aliases = [
      ...(inner?.aliases ?? []),
      ...(summary || tags.length > 0 ? [declaration] : []),
    ];
    return this.#make({ ...inner, aliases, name: inner?.members && declaration.name.text });
  }

  #bind(node: ts.TypeNode, bindings?: Bindings): Bound {
    const type = this.#session.checker.getTypeFromTypeNode(node);
    const bound = type.isTypeParameter() ? bindings?.get(type.symbol) : undefined;
    return bound ?? { type, written: this.of(node, bindings) };
  }

  #tuple({ elements }: ts.TupleTypeNode, bindings?: Bindings): Written | undefined {
    const parts = elements.flatMap((element) => {
      const written = this.of(element, bindings);
      const spreads =
        ts.isRestTypeNode(element) || (ts.isNamedTupleMember(element) && element.dotDotDotToken);
      return spreads ? (written?.parts ?? [undefined]) : [written];
    });
    return this.#make({ parts });
  }

  #union(bounds: readonly Bound[]): Written | undefined {
    const flat = bounds.flatMap((bound) => {
      const { members, name } = bound.written ?? {};
      return members && !name ? members : [bound];
    });
    const members = [...new Map(flat.map((bound) => [this.#keyOf(bound), bound])).values()];
    return this.#make({ members, spelled: flat.some((bound) => bound.written?.spelled) });
  }

  /** The comment of one object among several does not describe the whole. */
  #intersection({ types }: ts.IntersectionTypeNode, bindings?: Bindings): Written | undefined {
    const { checker } = this.#session;
    const parts = types.map((node) => {
      const { type, written } = this.#bind(node, bindings);
      const isObject = type.flags & ts.TypeFlags.Object && !checker.isArrayLikeType(type);
      return isObject ? this.withoutAliases(written) : written;
    });
    return this.#merge(parts);
  }

  /** `Partial` and its kin keep what is known of their source. A `Record` has a key and a value. */
  #mapped({ type, typeParameter }: ts.MappedTypeNode, bindings?: Bindings): Written | undefined {
    const keys = typeParameter.constraint;
    const source =
      (keys && ts.isTypeOperatorNode(keys) && keys.type) ||
      (type && ts.isIndexedAccessTypeNode(type) && type.objectType);
    if (source) return this.withoutAliases(this.of(source, bindings));
    return this.#make({ parts: [this.of(keys, bindings), this.of(type, bindings)] });
  }

  /** Follows a filter, such as `Exclude`, and a deep transform that leaves primitives as they are. */
  #conditional(node: ts.ConditionalTypeNode, bindings?: Bindings): Written | undefined {
    const leavesOf = (branch: ts.TypeNode): ts.TypeNode[] =>
      ts.isConditionalTypeNode(branch)
        ? [branch.trueType, branch.falseType].flatMap(leavesOf)
        : [branch];
    const leaves = leavesOf(node).filter((leaf) => leaf.kind !== ts.SyntaxKind.NeverKeyword);
    const passes = leaves.find((leaf) => leaf.getText() === node.checkType.getText());
    return this.of(leaves.length === 1 ? leaves[0] : passes, bindings);
  }

  #indexed(node: ts.IndexedAccessTypeNode, bindings?: Bindings): Written | undefined {
    const { checker } = this.#session;
    const { type, written } = this.#bind(node.objectType, bindings);
    const index = this.#bind(node.indexType, bindings).type;
    if (index.isStringLiteral()) {
      const property = checker.getPropertyOfType(type, index.value);
      return property && this.ofValue(property.declarations, written?.bindings);
    }
    if (checker.isArrayType(type)) return written?.parts?.[0];
    if (!checker.isTupleType(type)) return undefined;
    if (index.isNumberLiteral()) return written?.parts?.[index.value];
    const items = checker.getTypeArguments(type as ts.TypeReference);
    return this.#union(items.map((item, at) => ({ type: item, written: written?.parts?.[at] })));
  }

  #merge(all: readonly (Written | undefined)[]): Written | undefined {
    const known = all.filter((written) => written !== undefined);
    if (known.length <= 1) return known[0];
    return this.#make({
      ...known.find((written) => written.members),
      aliases: [...new Set(known.flatMap((written) => written.aliases ?? []))],
      spelled: known.some((written) => written.spelled),
      parts: known.find((written) => written.parts)?.parts,
      bindings: new Map(known.flatMap((written) => [...(written.bindings ?? [])])),
    });
  }

  #make(from: Written): Written | undefined {
    const id = (thing: object | undefined): number => this.#session.id(thing);
    const aliases = from.aliases?.length ? from.aliases : undefined;
    const parts = from.parts?.some(Boolean) ? from.parts : undefined;
    const bindings = from.bindings?.size ? new Map(from.bindings) : undefined;
    if (!aliases && !parts && !bindings && !from.members && !from.spelled) return undefined;
    const key = [
      aliases?.map(id),
      parts?.map(id),
      bindings && [...bindings].map(([symbol, bound]) => `${id(symbol)}=${this.#keyOf(bound)}`),
      from.members?.map((bound) => this.#keyOf(bound)),
      from.name,
      from.spelled || "",
    ].join(";");
    return this.#interned.getOrInsert(key, { ...from, aliases, parts, bindings });
  }

  #keyOf({ type, written }: Bound): string {
    return `${this.#session.id(type)}:${this.#session.id(written)}`;
  }
}
