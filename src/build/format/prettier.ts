// The bundled Prettier, through its standalone entry, which loads several times faster.
import type * as Prettier from "prettier";
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import * as standalone from "prettier/standalone";

export const { util } = standalone as typeof Prettier;

export function runPrettier(
  text: string,
  parser: "babel-ts" | "json",
  options: Prettier.Options,
): Promise<string> {
  const plugins = [babel, estree];
  return standalone.format(text, {
    ...options,
    parser,
    plugins,
    embeddedLanguageFormatting: "off",
  });
}
