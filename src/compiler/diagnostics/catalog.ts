import type { Span } from "../model/span.ts";
import type { CatalogEntry, Diagnostic } from "./diagnostic.ts";
import { buildEntries } from "./entries/build.ts";
import { declarationEntries } from "./entries/declarations.ts";
import { typeEntries } from "./entries/types.ts";

export const catalog = { ...buildEntries, ...declarationEntries, ...typeEntries };

export type Code = keyof typeof catalog;

type Placeholders<Text> = Text extends `${string}{{${infer Name}}}${infer Rest}`
  ? Name | Placeholders<Rest>
  : never;

type Values<C extends Code> = Readonly<
  Record<Placeholders<(typeof catalog)[C]["message" | "remedy"]>, string | number>
>;

export function diagnose<C extends Code>(
  code: C,
  span: Span | undefined,
  values: Values<C>,
): Diagnostic {
  const { message, remedy, severity = "error" }: CatalogEntry = catalog[code];
  const fill = (text: string): string =>
    text.replaceAll(/\{\{(\w+)\}\}/g, (_, name: keyof Values<C>) => String(values[name]));
  return { code, severity, message: fill(message), remedy: fill(remedy), ...(span && { span }) };
}

/** A hint for the start of a remedy. */
export function didYouMean(guess: string | undefined): string {
  return guess === undefined ? "" : `Did you mean \`${guess}\`? `;
}
