// Reads constructors and `@provide` functions into the graph of what is made from what.
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Report } from "../../diagnostics/diagnostic.ts";
import { camelCase } from "../../model/naming.ts";
import { tagOf } from "../../model/tags.ts";
import { type Export, isPerCall, type Maker, type Need } from "../../model/wiring.ts";
import type { Claims } from "../comments/claims.ts";
import { noDocs } from "../comments/docs.ts";
import type { Provider } from "../declarations/discover.ts";
import { exportOf } from "../declarations/exports.ts";
import { checkBases, instanceTypeOf } from "../declarations/inheritance.ts";
import { callableOf, type Parameter, parametersOf } from "../declarations/signatures.ts";
import { ambientOf, isMcpgenType } from "../declarations/special-types.ts";
import type { Reading } from "../reading.ts";
import {
  awaitedResultOf,
  hasModifier,
  isOwn,
  isUnresolved,
  mentionsUnresolved,
  nameSpanOf,
} from "../symbols.ts";
import { ts } from "../typescript.ts";
import { isCommonplace, nameOf, type TypeIdentity, typeIdentityOf } from "./type-identity.ts";

interface Offer {
  readonly maker: Maker;
  readonly type: ts.Type;
}

/** The makers of one server. */
export class Makers {
  readonly providers: Maker[] = [];
  readonly options: Maker[] = [];
  readonly #reading: Reading;
  readonly #claims: Claims;
  readonly #offers = new Map<TypeIdentity, Offer[]>();
  readonly #classes = new Map<ts.Node, Maker>();
  readonly #instances = new Map<ts.Node, Maker>();
  readonly #underway = new Set<ts.Node>();

  constructor(reading: Reading, claims: Claims, providers: readonly Provider[]) {
    this.#reading = reading;
    this.#claims = claims;
    // Every provider must be known before any one's parameters are looked up.
    const finishers = providers.map((provider) => this.#addProvider(provider));
    for (const finish of finishers) finish?.();
    for (const [identity, offers] of this.#offers) {
      for (const { maker, type } of isCommonplace(reading, identity) ? offers : []) {
        if (!isPerCall(maker)) continue;
        const values = { name: maker.source.name, type: reading.checker.typeToString(type) };
        reading.report(diagnose("per-call-type", maker.source.span, values));
      }
    }
  }

  /** What makes the instance on which a class's methods are called. */
  instanceOf(node: ts.ClassLikeDeclaration, source: Export): Maker {
    return this.#instances.getOrInsertComputed(node, () => {
      checkBases(this.#reading, node);
      const type = instanceTypeOf(this.#reading.checker, node);
      const wanted = { name: camelCase(source.name), type, span: source.span };
      return this.#choose(this.#offers.get(type), wanted) ?? this.#constructorOf(node, source);
    });
  }

  /** The per-call provider that supplies a method's parameter. */
  perCallFor(parameter: Parameter, report: Report): Maker | undefined {
    const { name, type, declaration } = parameter;
    const identity = typeIdentityOf(this.#reading, type, declaration.type);
    const offers = this.#offers.get(identity)?.filter(({ maker }) => isPerCall(maker));
    if (!offers || isCommonplace(this.#reading, identity)) return undefined;
    return this.#choose(offers, { name, type, span: nameSpanOf(declaration) }, report);
  }

  #addProvider({ source, declaration }: Provider): (() => void) | undefined {
    const reading = this.#reading;
    const callable = callableOf(reading, declaration, undefined);
    if (typeof callable === "string" || callable.signature.typeParameters) {
      const reason = typeof callable === "string" ? callable : "it has type parameters";
      reading.report(diagnose("unservable", source.span, { name: "provide", reason }));
      return undefined;
    }
    const type = awaitedResultOf(reading.checker, callable.signature);
    this.#checkResolves(type, callable.declaration.type);
    const needs: Need[] = [];
    const made = this.#classOf(type);
    const makes = made && exportOf(reading, made);
    const identity = typeIdentityOf(reading, type, callable.declaration.type);
    const maker: Maker = { kind: "provider", source, needs, makes, typeName: nameOf(identity) };
    this.providers.push(maker);
    if (isMcpgenType(reading, type, "ServerOptions")) this.options.push(maker);
    this.#offers.getOrInsert(identity, []).push({ maker, type });
    return () => needs.push(...this.#needsOf(callable.signature, declaration, "provider"));
  }

  #constructorOf(node: ts.ClassLikeDeclaration, source: Export): Maker {
    const known = this.#classes.get(node);
    if (known) return known;
    const { checker } = this.#reading;
    checkBases(this.#reading, node);
    const { symbol } = instanceTypeOf(checker, node);
    const [signature, overload] = checker.getTypeOfSymbol(symbol).getConstructSignatures();
    const declaration = signature?.declaration;
    const hidden = ts.ModifierFlags.NonPublicAccessibilityModifier;
    const flaw = declaration && hasModifier(declaration, hidden) ? "is not public" : undefined;
    const problem =
      flaw ?? (overload && signature?.parameters.length ? "has overloads" : undefined);

    const needs: Need[] = [];
    const barred = problem && `the constructor of ${source.name} ${problem}`;
    const maker: Maker = { kind: "class", source, needs, makes: source, ...(barred && { barred }) };
    this.#classes.set(node, maker);
    this.#underway.add(node);
    if (signature && !barred) needs.push(...this.#needsOf(signature, undefined, "class"));
    this.#underway.delete(node);
    return maker;
  }

  #needsOf(
    signature: ts.Signature,
    described: ts.Declaration | undefined,
    kind: Maker["kind"],
  ): Need[] {
    return parametersOf(this.#reading, signature, described).map((parameter) => {
      const { name, optional, declaration, type } = parameter;
      this.#claims.claim(declaration, "construction");
      const written = declaration.type?.getText() ?? this.#reading.checker.typeToString(type);
      const from = this.#sourceOf(parameter, kind);
      return { name, optional, from, type: written, span: nameSpanOf(declaration) };
    });
  }

  #sourceOf(parameter: Parameter, kind: Maker["kind"]): Need["from"] {
    const reading = this.#reading;
    const { name, type, declaration, docs = noDocs } = parameter;
    const variable = tagOf(docs, "env");
    if (variable) {
      return { kind: "env", tag: variable, value: reading.types.readInput(parameter) };
    }
    if (ts.isRestParameter(declaration)) return { kind: "nowhere" };
    this.#checkResolves(type, declaration.type);

    const ambient = ambientOf(reading, type);
    // A constructor's signal is for its own lifetime, and has nothing to do with a call.
    if (ambient && !(ambient === "signal" && kind === "class")) return { kind: ambient };
    const offers = this.#offers.get(typeIdentityOf(reading, type, declaration.type));
    const provider = this.#choose(offers, { name, type, span: nameSpanOf(declaration) });
    if (provider) return { kind: "maker", maker: provider };

    const node = this.#classOf(reading.checker.getNonNullableType(type));
    // As in `constructor(parent?: Logger)`, where the root has none.
    if (node && parameter.optional && this.#underway.has(node)) return { kind: "nowhere" };
    const source = node && !hasModifier(node, ts.ModifierFlags.Abstract) && exportOf(reading, node);
    return source
      ? { kind: "maker", maker: this.#constructorOf(node, source) }
      : { kind: "nowhere" };
  }

  /** The project's own class, without type parameters, of which this is the instance type. */
  #classOf(type: ts.Type): ts.ClassLikeDeclaration | undefined {
    const node = type.isClass() ? type.symbol.declarations?.find(ts.isClassLike) : undefined;
    return node && !node.typeParameters && isOwn(this.#reading, node) ? node : undefined;
  }

  #checkResolves(type: ts.Type, node: ts.TypeNode | undefined): void {
    const { checker, types, doubt } = this.#reading;
    if (!isUnresolved(type) && !(node && mentionsUnresolved(checker, node))) return;
    doubt();
    if (node) types.checkResolves(node);
  }

  #choose(
    offers: readonly Offer[] = [],
    { name, type, span }: { name: string; type: ts.Type; span: Export["span"] },
    report = this.#reading.report,
  ): Maker | undefined {
    const { checker } = this.#reading;
    const named = offers.filter(({ maker }) => maker.source.name === name.replace(/^_/, ""));
    const [offer, rival] = named.length > 0 ? named : offers;
    if (!offer) return undefined;
    const wanted = checker.typeToString(type);
    if (rival) {
      const providers = offers.map(({ maker }) => maker.source.name).join(", ");
      report(diagnose("ambiguous-provider", span, { name, type: wanted, providers }));
    } else if (!checker.isTypeAssignableTo(offer.type, type)) {
      const values = { provider: offer.maker.source.name, given: checker.typeToString(offer.type) };
      report(diagnose("provider-misfit", span, { ...values, name, type: wanted }));
    }
    return offer.maker;
  }
}
