// Turns one of the user's files into JavaScript as their `tsc` would, for running from source.
import { createRequire } from "node:module";
import type { ts as TypeScript } from "./typescript.ts";

export type ModuleFormat = "module" | "commonjs";

/** The tsconfig options that change what a file does when it runs. */
const runtimeOptions = new Set([
  "emitDecoratorMetadata",
  "experimentalDecorators",
  "jsx",
  "jsxFactory",
  "jsxFragmentFactory",
  "jsxImportSource",
  "useDefineForClassFields",
  "verbatimModuleSyntax",
]);

/** `options` are as a tsconfig writes them. Throws a `SyntaxError` for what cannot be parsed. */
export function transpile(
  path: string,
  text: string,
  format: ModuleFormat,
  options: Readonly<Record<string, unknown>>,
): string {
  // Module hooks cannot wait for an import, and mostly they find their result in the cache.
  const { ts } = createRequire(import.meta.url)("@ts-morph/common") as { ts: typeof TypeScript };
  const kept = Object.fromEntries(
    Object.entries(options).filter(([key]) => runtimeOptions.has(key)),
  );
  // Unlike CommonJS, NodeNext leaves `import()` as it is.
  const commonjs = /^commonjs$/i.test(String(options["module"])) ? "CommonJS" : "NodeNext";
  const { outputText, diagnostics = [] } = ts.transpileModule(text, {
    fileName: path,
    reportDiagnostics: true,
    compilerOptions: {
      useDefineForClassFields: !/^es([356]|201\d|202[01])$/i.test(String(options["target"])),
      ...ts.convertCompilerOptionsFromJson(kept, "").options,
      // The newest target that lowers decorators, which Node does not run.
      target: ts.ScriptTarget.ES2024,
      module: ts.ModuleKind[format === "module" ? "ESNext" : commonjs],
      ...(format === "commonjs" && { verbatimModuleSyntax: false }),
      inlineSourceMap: true,
    },
  });
  for (const { file, start, messageText } of diagnostics) {
    if (!file) continue;
    const { line } = file.getLineAndCharacterOfPosition(start ?? 0);
    const message = ts.flattenDiagnosticMessageText(messageText, "\n");
    throw new SyntaxError(`${path}:${line + 1}: ${message}`);
  }
  return outputText;
}
