// The checker forgets some of what the source says: an alias of a primitive with its tags, the order
// of a union, who wrote an `any`. This follows the written type to recover that, and nothing else.
import type { Direction } from "../../../model/shape-calls.ts";
import { isHidden, readDocs } from "../../comments/docs.ts";
import { referenceName } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { hiddenOwnerOf, isValueDeclaration, lineageOf } from "../members.ts";
import { isAsserted } from "../origins/operands.ts";
import { originsOf } from "../origins/trace.ts";
import { partsOf } from "../parts.ts";
import { guardedPropertiesOf, guardOn, refuseStrayGuards } from "../tags/guards.ts";
import {
  followConditional,
  followIndexed,
  followMapped,
  followPath,
  methodParameterOf,
  wrappers,
} from "./operators.ts";
import { type Bindings, type Bound, guardsIn, type Written, WrittenTable } from "./written.ts";

const collections = new Set(["Array", "ReadonlyArray", "Set", "ReadonlySet", "Map", "ReadonlyMap"]);

export class WrittenTypes extends WrittenTable {
  readonly #applied = new Map<string, Written | undefined>();
  readonly #open = new Set<object>();
  readonly #guardedProperties = new Map<string, ReadonlyMap<string, ts.Declaration>>();

  of(node: ts.Node | undefined, bindings?: Bindings): Written | undefined {
    if (!node) return undefined;
    const of = (inner: ts.Node | undefined): Written | undefined => this.of(inner, bindings);
    if (ts.isFunctionLike(node)) return this.#function(node, bindings);
    refuseStrayGuards(this.session, node);
    const name = referenceName(node);
    if (name) return this.#reference(name, node as ts.NodeWithTypeArguments, bindings);
    if (ts.isParenthesizedTypeNode(node) || ts.isOptionalTypeNode(node)) return of(node.type);
    if (ts.isRestTypeNode(node) || ts.isNamedTupleMember(node)) return of(node.type);
    if (ts.isArrayTypeNode(node)) return this.make({ parts: [of(node.elementType)] });
    if (ts.isTupleTypeNode(node)) return this.#tuple(node, bindings);
    if (ts.isTypeLiteralNode(node)) return this.make({ bindings });
    if (ts.isUnionTypeNode(node))
      return this.union(node.types.map((each) => this.bind(each, bindings)));
    if (ts.isIntersectionTypeNode(node)) return this.#intersection(node, bindings);
    if (ts.isMappedTypeNode(node)) return followMapped(this, node, bindings);
    if (ts.isConditionalTypeNode(node)) return followConditional(this, node, bindings);
    if (ts.isIndexedAccessTypeNode(node)) return followIndexed(this, node, bindings);
    if (ts.isTemplateLiteralTypeNode(node))
      return this.make({ untraced: guardsIn(...node.templateSpans.map(({ type }) => of(type))) });
    if (ts.isTypeQueryNode(node)) {
      const value = this.session.symbolAt(node.exprName);
      const lineage = value ? lineageOf(this.session, value).filter(isValueDeclaration) : [];
      return lineage.length > 0 ? this.borrowed(lineage) : this.ofValue(value?.declarations);
    }
    if (ts.isTypeOperatorNode(node)) {
      if (node.operator === ts.SyntaxKind.ReadonlyKeyword) return of(node.type);
      const hidden = this.guardedIn(this.bind(node.type, bindings).type, "encode");
      return this.make({ hiddenKeys: [...hidden.keys()] });
    }
    const { AnyKeyword, UnknownKeyword, ObjectKeyword } = ts.SyntaxKind;
    const isOpen = [AnyKeyword, UnknownKeyword, ObjectKeyword].includes(node.kind);
    return isOpen ? this.make({ spelled: this.session.isOwn(node) }) : undefined;
  }

  /** The type of a property or a variable, from each of its declarations. */
  ofValue(declarations: readonly ts.Node[] = [], bindings?: Bindings): Written | undefined {
    return this.merge(
      declarations.map((declaration) => {
        const node = typeNodeOf(declaration);
        return this.#guarded(declaration, () =>
          node ? this.of(node, bindings) : this.#inferred(declaration, bindings),
        );
      }),
    );
  }

  /** What a function returns. Where that is inferred, any of its class's type arguments may be in it. */
  ofResult(declaration: ts.SignatureDeclaration, bindings?: Bindings): Written | undefined {
    if (declaration.type) return this.of(declaration.type, bindings);
    const given = bindings ? [...bindings.values()] : [];
    const fields = given.flatMap(({ type }) => [...this.guardedIn(type, "encode").values()]);
    const untraced = [
      ...guardsIn(...given.map(({ written }) => written)),
      ...(fields.length > 0 && this.#picksField(declaration) ? fields : []),
    ];
    return this.merge([this.#inferred(declaration, bindings), this.make({ untraced })]);
  }

  /** Whether its result holds a `Row[Key]`, which may be any field of a type argument. */
  #picksField(declaration: ts.SignatureDeclaration): boolean {
    const { checker } = this.session;
    const result = checker.getSignatureFromDeclaration(declaration)!.getReturnType();
    const isOwn = ({ declarations = [] }: ts.Symbol): boolean =>
      declarations.some((each) => this.session.isOwn(each));
    return partsOf(this.session, result, isOwn)
      .values()
      .some((part) => part.flags & ts.TypeFlags.IndexedAccess);
  }

  /** As far as the checker still knows its name. */
  ofType(type: ts.Type): Written | undefined {
    return this.ofSymbol(type.aliasSymbol ?? (type.symbol as ts.Symbol | undefined));
  }

  /** A value's type, with the guards on the value itself. */
  borrowed(declarations: readonly ts.Declaration[], bindings?: Bindings): Written | undefined {
    const aliases = declarations.flatMap((each) =>
      !this.session.isStandard(each) && guardOn(each)
        ? each
        : (hiddenOwnerOf(this.session, each) ?? []),
    );
    return this.merge([this.ofValue(declarations.slice(-1), bindings), this.make({ aliases })]);
  }

  /** An alias, an interface or a class, given these type arguments. */
  ofSymbol(symbol: ts.Symbol | undefined, given: readonly Bound[] = []): Written | undefined {
    if (!symbol || this.#open.has(symbol)) return undefined;
    const key = `${this.session.id(symbol)} ${given.map((bound) => this.keyOf(bound)).join()}`;
    return this.#applied.getOrInsertComputed(key, () =>
      this.#guarded(symbol, () =>
        this.merge((symbol.declarations ?? []).map((each) => this.#declaration(each, given))),
      ),
    );
  }

  withoutAliases(written: Written | undefined): Written | undefined {
    return written?.aliases ? this.make({ ...written, aliases: undefined }) : written;
  }

  #guarded(declared: object, follow: () => Written | undefined): Written | undefined {
    if (this.#open.has(declared)) return undefined;
    this.#open.add(declared);
    const written = follow();
    this.#open.delete(declared);
    return written;
  }

  #inferred(declaration: ts.Node, bindings?: Bindings): Written | undefined {
    const { types, strayTypes, hidden } = originsOf(this.session, declaration);
    const guardsOf = (nodes: readonly ts.Node[]): ts.Declaration[] =>
      guardsIn(...nodes.map((node) => this.of(node, bindings)));
    // A constraint comes only with a type, and `@hidden` with any value.
    const untraced = [...hidden, ...guardsOf(types), ...guardsOf(strayTypes).filter(isHidden)];
    return this.make({ untraced, inferred: true });
  }

  #function(node: ts.SignatureDeclaration, bindings?: Bindings): Written | undefined {
    const parts = node.parameters.map((parameter) => this.borrowed([parameter], bindings));
    const gives = this.#guarded(node.parameters, () => this.ofResult(node, bindings));
    return this.make({ takes: this.make({ parts }), gives });
  }

  guardedIn(type: ts.Type, direction: Direction): ReadonlyMap<string, ts.Declaration> {
    return this.#guardedProperties.getOrInsertComputed(
      `${direction} ${this.session.id(type)}`,
      () => guardedPropertiesOf(this.session, type, direction),
    );
  }

  #reference(name: ts.Node, node: ts.NodeWithTypeArguments, bindings?: Bindings) {
    const symbol = this.session.symbolAt(name);
    if (!symbol) return undefined;
    if (symbol.flags & ts.SymbolFlags.TypeParameter) {
      const limit = methodParameterOf(symbol)?.constraint;
      return limit
        ? this.#guarded(symbol, () => this.of(limit, bindings))
        : bindings?.get(symbol)?.written;
    }
    const given = (node.typeArguments ?? []).map((argument) => this.bind(argument, bindings));
    const isStandard = symbol.declarations?.some((each) => this.session.isStandard(each));
    if (isStandard && wrappers.has(symbol.name)) return given[0]?.written;
    if (isStandard && collections.has(symbol.name)) {
      return this.make({ parts: given.map((bound) => bound.written) });
    }
    return followPath(this, node, given) ?? this.ofSymbol(symbol, given);
  }

  #declaration(declaration: ts.Declaration, given: readonly Bound[]): Written | undefined {
    const isAlias = ts.isTypeAliasDeclaration(declaration);
    if (!isAlias && !ts.isInterfaceDeclaration(declaration) && !ts.isClassLike(declaration))
      return undefined;
    const bindings = new Map<ts.Symbol, Bound>();
    for (const [index, parameter] of (declaration.typeParameters ?? []).entries()) {
      const bound = given[index] ?? (parameter.default && this.bind(parameter.default, bindings));
      if (bound && (bound.written ?? this.guardedIn(bound.type, "decode").size > 0))
        bindings.set(this.session.symbolAt(parameter.name)!, bound);
    }
    if (!isAlias) {
      const extended = declaration.heritageClauses?.find(
        (clause) => clause.token === ts.SyntaxKind.ExtendsKeyword,
      );
      const bases = (extended?.types ?? []).map((base) =>
        this.withoutAliases(this.of(base, bindings)),
      );
      return this.merge([this.make({ bindings }), ...bases]);
    }
    const inner = this.of(declaration.type, bindings);
    if (this.session.isStandard(declaration)) return inner;
    const { summary, tags } = readDocs(declaration);
    refuseStrayGuards(this.session, declaration, true);
    const aliases = [
      ...(inner?.aliases ?? []),
      ...(summary || tags.length > 0 ? [declaration] : []),
    ];
    return this.make({ ...inner, aliases, name: inner?.members && declaration.name.text });
  }

  bind(node: ts.TypeNode, bindings?: Bindings): Bound {
    const type = this.session.checker.getTypeFromTypeNode(node);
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
    return this.make({ parts });
  }

  union(bounds: readonly Bound[]): Written | undefined {
    const flat = bounds.flatMap((bound) => {
      const { members, name } = bound.written ?? {};
      return members && !name ? members : [bound];
    });
    const members = [...new Map(flat.map((bound) => [this.keyOf(bound), bound])).values()];
    return this.make({ members, spelled: flat.some((bound) => bound.written?.spelled) });
  }

  /** The comment of one object among several does not describe the whole. */
  #intersection({ types }: ts.IntersectionTypeNode, bindings?: Bindings): Written | undefined {
    const { checker } = this.session;
    const parts = types.map((node) => {
      const { type, written } = this.bind(node, bindings);
      const isObject = type.flags & ts.TypeFlags.Object && !checker.isArrayLikeType(type);
      return isObject ? this.withoutAliases(written) : written;
    });
    return this.merge(parts);
  }
}

/** What spells out a value's type: its annotation, the function that it is, or an assertion. */
function typeNodeOf(declaration: ts.Node): ts.Node | undefined {
  if (ts.isFunctionLike(declaration) && !ts.isAccessor(declaration)) return declaration;
  const { type, initializer } = declaration as ts.VariableDeclaration;
  if (type || !initializer) return type;
  if (ts.isFunctionLike(initializer)) return initializer;
  return isAsserted(initializer) ? initializer.type : undefined;
}
