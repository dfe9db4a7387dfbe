// Decides how a method's result leaves the server.
import { diagnose } from "../../diagnostics/catalog.ts";
import type { OperationKind, Result } from "../../model/server.ts";
import { branchesOf, isBytes, isObject, isText } from "../../model/shape-queries.ts";
import type { Shape } from "../../model/shape.ts";
import { tagsOf, wordsIn } from "../../model/tags.ts";
import type { Exposed } from "../declarations/discover.ts";
import type { Callable } from "../declarations/signatures.ts";
import { isContent, isInputRequired } from "../declarations/special-types.ts";
import type { Reading } from "../reading.ts";
import {
  awaitedResultOf,
  constituentsOf,
  elementsOf,
  hasFlags,
  isUnresolved,
  nameSpanOf,
  spanOf,
} from "../symbols.ts";
import { ts } from "../typescript.ts";

const absent = ts.TypeFlags.Void | ts.TypeFlags.Undefined | ts.TypeFlags.Never;

const allowed: Readonly<Record<OperationKind, string>> = {
  tool: "either Content or Content[], or else data, but never a union of the two",
  resource: "text, bytes or an object, and undefined for not found",
  prompt: "a string or Message[]",
};

export function readResultKind(reading: Reading, exposed: Exposed, callable: Callable): Result {
  const { checker, types, report } = reading;
  const { kind, owner } = exposed;
  const { declaration } = callable;
  const type = awaitedResultOf(checker, callable.signature);
  const omit = (member: ts.Type): boolean =>
    isInputRequired(reading, member) ||
    (kind === "resource" && hasFlags(member, absent | ts.TypeFlags.Null));
  const all = constituentsOf(type);
  const members = all.filter((member) => !omit(member));
  const traits = {
    mayAsk: all.some((member) => isInputRequired(reading, member)),
    nullable: kind === "resource" && all.some((member) => hasFlags(member, ts.TypeFlags.Null)),
  };
  const reveals = tagsOf(exposed, "reveals").flatMap((tag) =>
    wordsIn(tag).map((name) => ({ name, span: tag.span })),
  );

  const fixed = fixedKindOf(reading, kind, members);
  if (fixed === "misfit") {
    if (isUnresolved(type)) reading.doubt();
    const span = declaration.type ? spanOf(declaration.type) : nameSpanOf(exposed.declarations[0]);
    const values = { kind, type: checker.typeToString(type), allowed: allowed[kind] };
    report(diagnose("invalid-result", span, values));
    return { ...traits, kind: "nothing" };
  }
  if (fixed) {
    for (const { name, span } of reveals) report(diagnose("nothing-to-reveal", span, { name }));
    return { ...traits, kind: fixed };
  }
  const shape = types.readResult({ declaration, type, omit, reveals, owner });
  if (kind === "tool" && isText(shape)) return { ...traits, kind: "text" };
  if (kind === "resource" && branchesOf(shape).every(isBody)) return { ...traits, kind: "body" };
  return { ...traits, kind: isObject(shape) ? "object" : "value", shape };
}

/** The kinds that the runtime projects by itself, with no shape. */
function fixedKindOf(
  reading: Reading,
  kind: OperationKind,
  members: readonly ts.Type[],
): Result["kind"] | "misfit" | undefined {
  const itemsOf = (type: ts.Type): readonly ts.Type[] =>
    elementsOf(reading.checker, type) ?? [type];
  if (kind === "prompt") {
    const fits = (member: ts.Type): boolean =>
      hasFlags(member, ts.TypeFlags.StringLike | ts.TypeFlags.Never) ||
      (elementsOf(reading.checker, member)?.every((part) => isMessage(reading, part)) ?? false);
    return members.every(fits) ? "messages" : "misfit";
  }
  if (members.every((member) => hasFlags(member, absent))) {
    return kind === "tool" ? "nothing" : "misfit";
  }
  const parts = members.flatMap(itemsOf).filter((part) => !hasFlags(part, ts.TypeFlags.Never));
  if (!parts.some((part) => isContent(reading, part))) return undefined;
  return kind === "tool" && parts.every((part) => isContent(reading, part)) ? "content" : "misfit";
}

/** By structure, so that a prompt needs no import from mcpgen. */
function isMessage(reading: Reading, type: ts.Type): boolean {
  const has = (owner: ts.Type, name: string, test: (member: ts.Type) => boolean): boolean => {
    const property = owner.getProperty(name);
    return (
      property !== undefined &&
      constituentsOf(reading.checker.getTypeOfSymbol(property)).every(test)
    );
  };
  const isString = (member: ts.Type): boolean => hasFlags(member, ts.TypeFlags.StringLike);
  const isOneOf =
    (...values: string[]) =>
    (member: ts.Type): boolean =>
      member.isStringLiteral() && values.includes(member.value);
  const isBlock = (member: ts.Type): boolean =>
    isContent(reading, member) ||
    (has(member, "type", isOneOf("text")) && has(member, "text", isString));
  return (
    has(type, "role", isOneOf("user", "assistant")) &&
    has(type, "content", (member) => isString(member) || isBlock(member))
  );
}

function isBody(shape: Shape): boolean {
  const isWords =
    shape.kind === "literal" && shape.values.every((value) => typeof value === "string");
  return isWords || isText(shape) || isBytes(shape);
}
