// `z.infer<typeof Schema>` has the schema's shape and none of its checks, which its author takes
// to hold. So each check must be run by the method, or be restated by a tag.
import { isHidden, readDocs } from "../../comments/docs.ts";
import { referenceName, spanOf } from "../../symbols.ts";
import { ts } from "../../typescript.ts";
import { declarationsOf, isValueDeclaration } from "../members.ts";
import { isObjectType, partsOf } from "../parts.ts";
import type { ParameterSource } from "../reader.ts";
import type { Session } from "../session.ts";
import { isConstraint } from "../tags/constraints.ts";

/** The functions of zod, Valibot and ArkType that say no more than the type does. */
const shaping: ReadonlySet<string> = new Set(
  `and any array bigint boolean brand catch catchall date default describe description
  discriminatedUnion enum enum_ exactOptional exclude extend extract fallback flavor intersect
  intersection keyof lazy literal loose looseObject map merge meta metadata nativeEnum never
  nonNullable nonNullish nonOptional nonoptional null null_ nullable nullish number object
  objectWithRest omit optional or partial partialRecord passthrough pick picklist pipe prefault
  readonly record register required rest safeExtend set strict strictObject strictTuple string strip
  title tuple tupleWithRest undefined undefined_ undefinedable union unknown unwrap variant`.split(
    /\s+/,
  ),
);

/** A schema, and how many constraints the comments on the way to it have. */
type Use = readonly [schema: ts.Declaration, tags: number];

export function checkValidators(session: Session, parameter: ParameterSource): void {
  if (!session.mentions("~standard")) return;
  let run: ReadonlySet<ts.Node> | undefined;
  for (const [schema, tags] of [...namedBy(session, parameter), ...fieldsOf(session, parameter)]) {
    const checks = checksIn(session, schema);
    if (checks.length <= tags) continue;
    // A method that names a schema, itself or in a function that it calls, is taken to run it.
    run ??= reached(session, parameter.declaration.parent, () => true);
    const unrun = checks.find((check) => !run!.has(check));
    if (!unrun) continue;
    const source = ts.getNameOfDeclaration(schema)!.getText();
    const check = ts.isCallExpression(unrun) ? `\`${nameOf(unrun).getText()}()\`` : "any check";
    const { name, declaration } = parameter;
    return void session.fail("unrun-check", spanOf(declaration.name), { name, source, check });
  }
}

/** The schemas that a parameter's written type names, through the project's own types. */
function namedBy(session: Session, { declaration }: ParameterSource): Use[] {
  const { checker } = session;
  const uses: Use[] = [];
  const seen = new Set<ts.Node>();
  const visit = (node: ts.Node, outer: number): void => {
    const isDeclaration = isValueDeclaration(node) || ts.isTypeAliasDeclaration(node);
    if (seen.has(node) || ts.isFunctionLike(node) || (isDeclaration && isHidden(node))) return;
    seen.add(node);
    const tags = outer + (isDeclaration ? tagsOn(node) : 0);
    const enter = (inner: ts.Node): void => visit(inner, tags);
    if (isValueDeclaration(node)) {
      if (isSchema(session, node)) uses.push([node, tags]);
      else if (node.type) enter(node.type);
    } else if (ts.isTypeQueryNode(node)) {
      valuesNamed(session, node.exprName).forEach(enter);
    } else if (ts.isIndexedAccessTypeNode(node) && fieldAt(node)) {
      declarationsOf(session, fieldAt(node)!).forEach(enter);
    } else {
      const name = referenceName(node);
      const named = (name && session.symbolAt(name)?.declarations) ?? [];
      named.filter((each) => session.isOwn(each) && !isValueDeclaration(each)).forEach(enter);
      ts.forEachChild(node, enter);
    }
  };
  /** `User["id"]` takes nothing from the rest of its schema. */
  const fieldAt = ({ objectType, indexType }: ts.IndexedAccessTypeNode): ts.Symbol | undefined => {
    const key = checker.getTypeFromTypeNode(indexType);
    const field = key.isStringLiteral()
      ? checker.getTypeFromTypeNode(objectType).getProperty(key.value)
      : undefined;
    return field?.declarations?.some((each) => session.isOwn(each)) ? field : undefined;
  };
  visit(declaration, 0);
  return uses;
}

/** `typeof User.infer` names `User`, and `typeof User.shape.id` only that field. */
function valuesNamed(session: Session, name: ts.EntityName): ts.Declaration[] {
  const values = session.symbolAt(name)?.declarations?.filter(isValueDeclaration) ?? [];
  const isMember = ts.isQualifiedName(name) && !values.some((each) => isSchema(session, each));
  return isMember ? [...values, ...valuesNamed(session, name.left)] : values;
}

/** The schemas of the fields that are still in a parameter's type, after any `Pick` or `omit`. */
function fieldsOf(session: Session, { type }: ParameterSource): Use[] {
  const ownOf = (field: ts.Symbol): ts.Declaration[] =>
    declarationsOf(session, field).filter((each) => session.isOwn(each) && !isHidden(each));
  return [...partsOf(session, type, (field) => ownOf(field).length > 0)]
    .filter(isObjectType)
    .flatMap((part) => part.getProperties().flatMap(ownOf))
    .filter((each) => ts.isObjectLiteralElementLike(each) && isSchema(session, each))
    .map((each) => [each, tagsOn(each)]);
}

/** The calls that add a check, short of those of its fields. A schema with no source may have any. */
function checksIn(session: Session, schema: ts.Declaration): ts.Node[] {
  const nodes = reached(session, schema, (node) => !ts.isObjectLiteralExpression(node));
  return [...nodes].filter((node) => {
    if (ts.isVariableDeclaration(node)) return !node.initializer && isSchema(session, node);
    if (!ts.isCallExpression(node) || !isSchema(session, node)) return false;
    const name = nameOf(node);
    if (session.symbolAt(name)?.declarations?.some((each) => session.isOwn(each))) return false;
    // ArkType writes its checks in strings, as in "string.email" and "number > 0".
    if (name.getText() === "type")
      return /["'`][^"'`\n,]*[<>%./][^"'`\n]*["'`]/.test(node.getText());
    return !shaping.has(name.getText());
  });
}

/** The code inside a node, and inside each variable and function that it names. */
function reached(session: Session, start: ts.Node, opens: (node: ts.Node) => boolean) {
  const nodes = new Set([start]);
  for (const node of nodes) {
    if (!session.isOwn(node) || !opens(node)) continue;
    const declarations = ts.isMemberName(node) ? (session.symbolAt(node)?.declarations ?? []) : [];
    for (const each of declarations)
      if (isValueDeclaration(each) || ts.isFunctionLike(each)) nodes.add(each);
    ts.forEachChild(node, (child) => {
      if (!ts.isTypeNode(child)) nodes.add(child);
    });
  }
  return nodes;
}

/** A Standard Schema, or one of Valibot's actions. */
function isSchema({ checker }: Session, node: ts.Node): boolean {
  const type = checker.getTypeAtLocation(node);
  return ["~standard", "~run"].some((mark) => type.getProperty(mark));
}

function nameOf({ expression }: ts.CallExpression): ts.Node {
  return ts.isPropertyAccessExpression(expression) ? expression.name : expression;
}

function tagsOn(declaration: ts.Node): number {
  return readDocs(declaration).tags.filter(isConstraint).length;
}
