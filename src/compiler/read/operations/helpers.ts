// Reads the methods that `@list` and `@complete` name.
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Call, Supply } from "../../model/server.ts";
import type { Mention } from "../../model/shape.ts";
import { tagOf, wordsOf } from "../../model/tags.ts";
import type { Exposed } from "../declarations/discover.ts";
import { exportOf } from "../declarations/exports.ts";
import { instanceTypeOf } from "../declarations/inheritance.ts";
import { callableOf, parametersOf } from "../declarations/signatures.ts";
import { awaitedResultOf, constituentsOf, elementsOf, followAlias, hasFlags } from "../symbols.ts";
import { ts } from "../typescript.ts";
import { injectedFor, type ServerReading } from "./inputs.ts";

const contracts = {
  list: { takes: [], signature: "() => (string | ResourceEntry)[]" },
  complete: {
    takes: ["typed", "others"],
    signature: "(typed: string, others?: Record<string, string>) => string[]",
  },
} as const;

type Purpose = keyof typeof contracts;

export function readHelper(
  reading: ServerReading,
  exposed: Exposed,
  purpose: Purpose,
  { name, span }: Mention,
): Call | undefined {
  const { checker, makers } = reading;
  const { owner, source } = exposed;
  const { takes, signature } = contracts[purpose];
  const refuse = (reason: string): undefined => {
    reading.report(diagnose("invalid-helper", span, { tag: purpose, name, reason, signature }));
    reading.doubt();
  };

  const symbol = owner
    ? instanceTypeOf(checker, owner).getProperty(name)
    : checker.resolveName(
        name,
        exposed.declarations[0],
        ts.SymbolFlags.Value | ts.SymbolFlags.Alias,
        true,
      );
  const node = symbol && followAlias(checker, symbol).valueDeclaration;
  if (!node)
    return refuse(owner ? `${source.name} has no such method` : "there is no such function");
  const callee = owner
    ? { instance: makers.instanceOf(owner, source), method: name }
    : exportOf(reading, node);
  if (!callee) return refuse("the function is not exported");
  const callable = callableOf(reading, node, owner);
  if (typeof callable === "string") return refuse(callable);
  const guard = barrierOn(reading.links.sibling(exposed, node), exposed);
  if (guard) return refuse(`it is guarded by ${guard}, which this call would get around`);

  const left = [...takes];
  const supplies: Supply[] = [];
  for (const parameter of parametersOf(reading, callable.signature, undefined)) {
    const injected = injectedFor(reading, parameter);
    const kind = injected ? undefined : left.shift();
    const supply = injected ?? (kind && accepts(checker, parameter.type, kind) && { kind });
    if (supply) supplies.push(supply);
    else if (parameter.optional && !kind) break;
    else return refuse(`nothing can be passed for its parameter \`${parameter.name}\``);
  }

  const returned = awaitedResultOf(checker, callable.signature);
  const isItem = (type: ts.Type): boolean =>
    isString(type) || (purpose === "list" && isEntry(checker, type));
  const fits = constituentsOf(returned).every((member) =>
    elementsOf(checker, member)?.every(isItem),
  );
  return fits ? { callee, supplies } : refuse(`it returns ${checker.typeToString(returned)}`);
}

/** A helper that is also an operation must ask no more of a caller than the one that it helps. */
function barrierOn(helper: Exposed | undefined, helped: Exposed): string | undefined {
  if (!helper) return undefined;
  const mode = tagOf(helper, "tool")?.value ?? "read";
  const scope = wordsOf(helper, "scope").find((each) => !wordsOf(helped, "scope").includes(each));
  if (mode !== "read") return `@tool ${mode}`;
  return tagOf(helper, "confirm") ? "@confirm" : scope && `@scope ${scope}`;
}

function accepts(checker: ts.TypeChecker, type: ts.Type, kind: "typed" | "others"): boolean {
  const takesText = (each: ts.Type): boolean =>
    checker.isTypeAssignableTo(checker.getStringType(), each);
  if (kind === "typed") return takesText(type);
  const object = checker.getNonNullableType(type);
  const values = object.getStringIndexType();
  const isOptionalText = (property: ts.Symbol): boolean =>
    (property.flags & ts.SymbolFlags.Optional) !== 0 &&
    takesText(checker.getTypeOfSymbol(property));
  return object.getProperties().every(isOptionalText) && (!values || takesText(values));
}

function isString(type: ts.Type): boolean {
  return (
    hasFlags(type, ts.TypeFlags.StringLike | ts.TypeFlags.Never) ||
    (type.isIntersection() && type.types.some(isString))
  );
}

function isEntry(checker: ts.TypeChecker, type: ts.Type): boolean {
  return ["uri", "name", "title", "description", "mimeType"].every((name) => {
    const property = type.getProperty(name);
    const fits = (member: ts.Type): boolean =>
      isString(member) || (name !== "uri" && hasFlags(member, ts.TypeFlags.Undefined));
    return property
      ? constituentsOf(checker.getTypeOfSymbol(property)).every(fits)
      : name !== "uri";
  });
}
