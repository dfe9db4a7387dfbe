// The types that mean something to mcpgen, known by where they are declared and never by name alone.
import type { Ambient } from "../../model/wiring.ts";
import type { Reading } from "../reading.ts";
import { constituentsOf, isOwn } from "../symbols.ts";
import { ts } from "../typescript.ts";

const contentBlocks = ["TextContent", "MediaContent", "LinkContent", "EmbeddedContent"];

function isOurs({ project }: Reading, symbol: ts.Symbol | undefined, name: string): boolean {
  const declarations = symbol?.name === name ? (symbol.declarations ?? []) : [];
  return declarations.some((node) => project.packages.isMcpgen(node.getSourceFile().fileName));
}

export function isMcpgenType(reading: Reading, type: ts.Type, name: string): boolean {
  return isOurs(reading, type.aliasSymbol, name) || isOurs(reading, type.getSymbol(), name);
}

export function isContent(reading: Reading, type: ts.Type): boolean {
  return contentBlocks.some((name) => isMcpgenType(reading, type, name));
}

export function isInputRequired({ project }: Reading, type: ts.Type): boolean {
  const isSdk = (node: ts.Node): boolean =>
    String(project.packages.holding(node.getSourceFile().fileName)?.name).startsWith(
      "@modelcontextprotocol/",
    );
  return [type.aliasSymbol, type.getSymbol()].some(
    (symbol) => symbol?.name === "InputRequiredResult" && symbol.declarations?.some(isSdk),
  );
}

export function isElicit({ project }: Reading, type: ts.Type): boolean {
  const isBrand = (node: ts.Declaration): boolean =>
    ts.getNameOfDeclaration(node)?.getText() === "[elicited]" &&
    project.packages.isMcpgen(node.getSourceFile().fileName);
  return constituentsOf(type)
    .filter((member) => member.isIntersection())
    .some((member) =>
      member.getProperties().some(({ declarations }) => declarations?.some(isBrand)),
    );
}

/**
 * What a call supplies for a parameter of this type. A part of `Caller`, such as
 * `Pick<Caller, "id">`, counts too, or the model could say who is calling.
 */
export function ambientOf(reading: Reading, written: ts.Type): Ambient | undefined {
  const { checker } = reading;
  const type = checker.getNonNullableType(written);
  const symbol = type.getSymbol();
  const isPlatform = symbol?.declarations?.some((node) => !isOwn(reading, node));
  const isGlobal = (): boolean =>
    checker.resolveName("AbortSignal", undefined, ts.SymbolFlags.Type, false) === symbol;
  if (symbol?.name === "AbortSignal" && isPlatform && isGlobal()) return "signal";

  const source = type
    .getProperties()
    .map((property) => ambientSourceOf(reading, property))
    .find(Boolean);
  if (!source || !checker.isTypeAssignableTo(source, type)) return undefined;
  return source.symbol.name === "Caller" ? "caller" : "context";
}

/** `Caller` or `Context`, for one of their properties. */
function ambientSourceOf(reading: Reading, property: ts.Symbol): ts.Type | undefined {
  const owner = property.declarations?.[0]?.parent;
  if (!owner || !ts.isInterfaceDeclaration(owner)) return undefined;
  if (owner.name.text !== "Caller" && owner.name.text !== "Context") return undefined;
  const type = reading.checker.getTypeAtLocation(owner);
  return isMcpgenType(reading, type, owner.name.text) ? type : undefined;
}
