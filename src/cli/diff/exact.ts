// A manifest's schemas with their facts put back in, so that each says all that its type does.
import { type FactsByPointer, pointerTo } from "../../compiler/model/manifest.ts";
import type { Schema } from "./branches.ts";

/** Gives a copy of a manifest's entry to compare. */
export type Reading = <Entry extends { readonly facts?: FactsByPointer }>(entry: Entry) => Entry;

export const readFacts: Reading = ({ facts = {}, ...entry }) =>
  extend(entry, (_, pointer) => facts[pointer]) as never;

/**
 * A manifest of format 1 has no facts, only the compiler's words for them in descriptions. So
 * against one, both sides are read for those words, and any change in them may be one of type.
 */
export const readWords: Reading = (entry) =>
  extend(entry, (schema) => {
    const words = [schema]
      .concat(schema.anyOf ?? [])
      .flatMap(typeWordsOf)
      .toSorted();
    return words.length > 0 ? { typeWords: words.join("; ") } : undefined;
  }) as never;

const typeWords =
  /(?:^|\()((?:(?:one of|always) (?:["\d-]|true|false)|in order: \[|keys: |an integer in a string|bytes in base64|an absolute URL|an? (?:date|time|ISO 8601 duration)[^,]*, such as ).*?)(?:; default .*|; example: .*|\)?)$/is;

function typeWordsOf({ description }: Schema): string[] {
  const words = typeof description === "string" && typeWords.exec(description)?.[1];
  return words ? [words.replace(/^./, (first) => first.toLowerCase())] : [];
}

function extend(
  json: unknown,
  extrasOf: (schema: Schema, pointer: string) => object | undefined,
  pointer = "",
): unknown {
  if (typeof json !== "object" || json === null) return json;
  const inner = (value: unknown, key: string | number): unknown =>
    extend(value, extrasOf, pointerTo(pointer, String(key)));
  if (Array.isArray(json)) return json.map(inner);
  const copy = Object.entries(json).map(([key, value]) => [key, inner(value, key)]);
  return { ...Object.fromEntries(copy), ...extrasOf(json as Schema, pointer) };
}
