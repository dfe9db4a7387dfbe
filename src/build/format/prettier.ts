// The bundled Prettier, through its standalone entry, which loads several times faster.
import type { Options } from "prettier";
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";

export function runPrettier(
  text: string,
  parser: "babel-ts" | "json",
  options: Options,
): Promise<string> {
  const plugins = [babel, estree];
  return format(text, {
    ...options,
    parser,
    plugins,
    embeddedLanguageFormatting: "off",
  });
}
