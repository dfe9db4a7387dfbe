import { ts } from "../../typescript.ts";

const anyText = "[\\s\\S]*";
const numberText = "-?\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d+)?";

const mappings: Readonly<Record<string, string>> = {
  Uppercase: "\\P{Changes_When_Uppercased}*",
  Lowercase: "\\P{Changes_When_Lowercased}*",
  Capitalize: `(?!\\p{Changes_When_Uppercased})${anyText}`,
  Uncapitalize: `(?!\\p{Changes_When_Lowercased})${anyText}`,
};

/** A regular expression for the strings of a template literal, or for the keys that a type allows. */
export function patternOf(type: ts.Type): string | undefined {
  const source = sourceOf(type);
  if (source === undefined) return undefined;
  return `^${source.endsWith(anyText) ? source.slice(0, -anyText.length) : `${source}$`}`;
}

function sourceOf(type: ts.Type): string | undefined {
  if (type.flags & (ts.TypeFlags.String | ts.TypeFlags.Any)) return anyText;
  if (type.flags & ts.TypeFlags.Number) return numberText;
  if (type.flags & ts.TypeFlags.BigInt) return "-?(?:0|[1-9]\\d*)";
  if (type.isIntersection()) return type.types.map(sourceOf).find(Boolean);
  if (type.flags & ts.TypeFlags.StringMapping) {
    return sourceOf((type as ts.StringMappingType).type) && mappings[type.symbol.name];
  }
  if (!(type.flags & ts.TypeFlags.TemplateLiteral)) return undefined;
  const { texts, types } = type as ts.TemplateLiteralType;
  const holes = types.map(sourceOf);
  if (holes.includes(undefined)) return undefined;
  const parts = holes.map((hole, index) => {
    const next = texts[index + 1]!;
    // TypeScript ends a hole at the first separator. Saying so keeps the match from backtracking.
    const stops = hole === anyText && next.length === 1 && index < holes.length - 1;
    return (stops ? `[^${escape(next)}]*` : hole) + escape(next);
  });
  return escape(texts[0]!) + parts.join("");
}

/** `RegExp.escape` writes letters and hyphens in hexadecimal, which a model would have to read. */
function escape(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
