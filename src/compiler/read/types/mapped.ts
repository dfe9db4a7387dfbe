// Finds where a mapped type took a property from, by the checker's internals.
import { isHidden } from "../comments/docs.ts";
import { constituentsOf } from "../symbols.ts";
import { ts } from "../typescript.ts";
import type { Session } from "./session.ts";

/** What the checker keeps on a property that a mapped type made. It has no public API for it. */
interface Mapped {
  readonly links?: {
    readonly mappedType?: {
      readonly declaration: ts.MappedTypeNode;
      readonly modifiersType?: ts.Type;
      readonly mapper?: Mapper;
    };
    readonly keyType?: ts.Type;
    readonly syntheticOrigin?: ts.Symbol;
    readonly containingType?: ts.IntersectionType;
  };
}

interface Mapper {
  readonly target?: ts.Type;
  readonly targets?: readonly ts.Type[];
  readonly mapper1?: Mapper;
  readonly mapper2?: Mapper;
}

function targetsOf(mapper: Mapper | undefined): ts.Type[] {
  if (!mapper) return [];
  const { target, targets = target ? [target] : [], mapper1, mapper2 } = mapper;
  return [...targets, ...targetsOf(mapper1), ...targetsOf(mapper2)];
}

/** The type that a mapped property was first taken from, through any number of mappings. */
export function sourceOf(property: ts.Symbol): ts.Type | undefined {
  const { mappedType, syntheticOrigin } = (property as Mapped).links ?? {};
  return syntheticOrigin && (sourceOf(syntheticOrigin) ?? mappedType?.modifiersType);
}

export function isMapped(property: ts.Symbol): boolean {
  return (property as Mapped).links?.mappedType !== undefined;
}

/** Whether a mapped type other than the language's own had a hand in it. */
export function isComputed(session: Session, property: ts.Symbol): boolean {
  const { mappedType } = (property as Mapped).links ?? {};
  if (mappedType && !session.isStandard(mappedType.declaration)) return true;
  return madeFrom(property).some((origin) => isComputed(session, origin));
}

/** Whether it came through `Partial` or the like, where leaving it out means "do not change it". */
export function isMadeOptional(property: ts.Symbol): boolean {
  const mark = (property as Mapped).links?.mappedType?.declaration.questionToken;
  return mark ? mark.kind !== ts.SyntaxKind.MinusToken : madeFrom(property).some(isMadeOptional);
}

/** The properties that a mapped type or an intersection made this one of. */
function madeFrom(property: ts.Symbol): ts.Symbol[] {
  const { syntheticOrigin, containingType } = (property as Mapped).links ?? {};
  const origins = containingType?.types.map((part) => part.getProperty(property.name)) ?? [
    syntheticOrigin,
  ];
  return origins.filter(
    (origin): origin is ts.Symbol => origin !== undefined && origin !== property,
  );
}

/** The property behind one that has no declaration of its own. */
export function unlinkedOriginOf(session: Session, property: ts.Symbol): ts.Symbol | undefined {
  return originOf(session, property) ?? columnOf(session, property);
}

/** Under `[K in keyof T & string]` or `[K in Keys]: T[K]`, the checker keeps no link to the property of `T`. */
function originOf({ checker }: Session, property: ts.Symbol): ts.Symbol | undefined {
  const { mappedType, keyType } = (property as Mapped).links ?? {};
  const keysOf = (node: ts.Node): ts.TypeNode | undefined =>
    ts.isTypeOperatorNode(node) ? node.type : ts.forEachChild(node, keysOf);
  const indexedIn = (node: ts.Node): ts.TypeNode | undefined =>
    ts.isIndexedAccessTypeNode(node) && node.indexType.getText() === typeParameter?.name.text
      ? node.objectType
      : ts.forEachChild(node, indexedIn);
  const { typeParameter, type: template } = mappedType?.declaration ?? {};
  const operand = typeParameter && (keysOf(typeParameter) ?? (template && indexedIn(template)));
  if (!operand || !keyType?.isStringLiteral()) return undefined;
  return [checker.getTypeFromTypeNode(operand), ...targetsOf(mappedType?.mapper)]
    .filter((type) => type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))
    .map((type) => checker.getPropertyOfType(type, keyType.value))
    .find((origin) => origin !== undefined && origin !== property);
}

/**
 * A query builder such as Kysely maps a row from a type of all tables, the names of some, and keys
 * such as "users.pin as code". This finds the column behind such a key.
 */
function columnOf(session: Session, property: ts.Symbol): ts.Symbol | undefined {
  const { mappedType, keyType } = (property as Mapped).links ?? {};
  if (!mappedType || session.isStandard(mappedType.declaration) || !keyType?.isStringLiteral())
    return undefined;
  const [column = "", qualifier] = keyType.value
    .replace(/ as .*/s, "")
    .split(".")
    .toReversed();
  const given = targetsOf(mappedType.mapper).flatMap(constituentsOf);
  const names = qualifier
    ? [qualifier]
    : given.flatMap((type) => (type.isStringLiteral() ? [type.value] : []));
  const columns = given
    .filter((type) => type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))
    .flatMap((tables) => names.flatMap((name) => tables.getProperty(name) ?? []))
    .flatMap((table) => session.checker.getTypeOfSymbol(table).getProperty(column) ?? [])
    .filter(({ declarations }) => declarations?.some((each) => session.isOwn(each)));
  return columns.find(({ declarations }) => declarations!.some(isHidden)) ?? columns[0];
}
