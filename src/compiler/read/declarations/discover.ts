// Finds what a file serves and provides, before any type is read.
import { diagnose } from "../../diagnostics/catalog.ts";
import { snakeCase } from "../../model/naming.ts";
import type { OperationKind } from "../../model/server.ts";
import { ruleOf, type Tag, tagOf, type TagPlace } from "../../model/tags.ts";
import type { Export } from "../../model/wiring.ts";
import type { Claims } from "../comments/claims.ts";
import { commented, type Docs, readDocs } from "../comments/docs.ts";
import type { Reading } from "../reading.ts";
import { hasModifier, writtenNameOf } from "../symbols.ts";
import { ts } from "../typescript.ts";
import { exportOf } from "./exports.ts";
import { ancestryOf, inheritDocs, mayInheritUnseen } from "./inheritance.ts";

/** A method or function that is served. */
export interface Exposed {
  readonly kind: OperationKind;
  readonly name: string;
  /** Its name in the code. */
  readonly member: string;
  /** The function, or the class through which the method is served. */
  readonly source: Export;
  readonly owner: ts.ClassLikeDeclaration | undefined;
  /** The declaration that runs, then each that it overrides. */
  readonly declarations: readonly [ts.Declaration, ...ts.Declaration[]];
  readonly docs: Docs;
  /** With those of its classes first. */
  readonly tags: readonly Tag[];
}

export interface Provider {
  readonly source: Export;
  readonly declaration: ts.Declaration;
}

export interface Discovered {
  readonly exposed: readonly Exposed[];
  readonly providers: readonly Provider[];
}

const kinds: readonly string[] = ["tool", "resource", "prompt"] satisfies OperationKind[];

export function discover(reading: Reading, claims: Claims, file: ts.SourceFile): Discovered {
  const exposed: Exposed[] = [];
  const providers: Provider[] = [];
  for (const declaration of file.statements.flatMap(declarationsIn)) {
    const source = exportOf(reading, declaration);
    if (!source) continue;
    if (ts.isClassLike(declaration)) {
      exposed.push(...methodsOf(reading, claims, declaration, source));
      continue;
    }
    const docs = readDocs(declaration);
    const kind = kindOf(reading, docs);
    if (kind) {
      const member = writtenNameOf(declaration) ?? source.name;
      const { tags } = docs;
      const name = wireName(member, tags);
      const declarations = [declaration] as const;
      exposed.push({ kind, name, member, source, owner: undefined, declarations, docs, tags });
    } else if (tagOf(docs, "provide")) {
      providers.push({ source, declaration });
    } else {
      continue;
    }
    claims.claim(commented(declaration), kind ?? "provider");
  }
  return { exposed, providers };
}

function declarationsIn(statement: ts.Statement): ts.Declaration[] {
  const valueOf = (node: ts.Declaration, value?: ts.Expression): ts.Declaration =>
    value && ts.isClassExpression(value) ? value : node;
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.map((node) => valueOf(node, node.initializer));
  }
  if (ts.isExportAssignment(statement)) return [valueOf(statement, statement.expression)];
  return ts.isClassDeclaration(statement) || ts.isFunctionDeclaration(statement) ? [statement] : [];
}

function methodsOf(
  reading: Reading,
  claims: Claims,
  owner: ts.ClassLikeDeclaration,
  source: Export,
): Exposed[] {
  if (hasModifier(owner, ts.ModifierFlags.Abstract) || owner.typeParameters) return [];
  if (mayInheritUnseen(reading, owner)) reading.doubt();
  const ancestry = ancestryOf(reading, owner);
  const classTags = ancestry
    .toReversed()
    .flatMap((node) => readDocs(node).tags.filter(isInherited));
  const members = Map.groupBy(
    ancestry.toReversed().flatMap((node) => node.members.filter(isInstanceMember)),
    writtenNameOf,
  );
  const exposed: Exposed[] = [];
  for (const [member, baseFirst] of members) {
    const docs = baseFirst.map(readDocs).reduce(inheritDocs);
    const kind = kindOf(reading, docs);
    const [runs, ...overridden] = baseFirst.toReversed();
    if (!kind || !runs || member === undefined) continue;
    for (const node of baseFirst) claims.claim(node, kind);
    const tags = [...classTags, ...docs.tags];
    const name = wireName(member, tags);
    const declarations = [runs, ...overridden] as const;
    exposed.push({ kind, name, member, source, owner, declarations, docs, tags });
  }
  if (exposed.length > 0) for (const node of ancestry) claims.claim(commented(node), "class");
  return exposed;
}

function isInstanceMember(member: ts.ClassElement): boolean {
  const isCallable = ts.isMethodDeclaration(member) || ts.isPropertyDeclaration(member);
  return (isCallable || ts.isAccessor(member)) && !hasModifier(member, ts.ModifierFlags.Static);
}

function isInherited({ name }: Tag): boolean {
  const places: readonly TagPlace[] = ruleOf(name)?.on ?? [];
  return places.includes("class") && !places.includes("value");
}

function kindOf({ report }: Reading, { tags }: Docs): OperationKind | undefined {
  const [first, ...others] = tags.filter(({ name }) => kinds.includes(name));
  const other = others.find(({ name }) => name !== first?.name);
  if (first && other) {
    report(diagnose("conflicting-tags", other.span, { first: first.name, second: other.name }));
  }
  return first?.name as OperationKind | undefined;
}

function wireName(member: string, tags: readonly Tag[]): string {
  const prefix = tagOf({ tags }, "prefix")?.value;
  const name = tagOf({ tags }, "name")?.value ?? snakeCase(member);
  return prefix ? `${prefix}_${name}` : name;
}
