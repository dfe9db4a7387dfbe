import { Memory } from "../memory.ts";
import { ts } from "../typescript.ts";

/** Keeps parsed files, and what was read from them, for as long as their text is the same. */
export class ParseCache {
  readonly #files = new Map<string, { readonly setting: string; readonly file: ts.SourceFile }>();
  readonly #memories = new Map<string, Memory>();

  memoryFor(key: string): Memory {
    return this.#memories.getOrInsertComputed(key, () => new Memory());
  }

  parse(
    path: string,
    text: string,
    parsing: ts.CreateSourceFileOptions,
    options: ts.CompilerOptions,
  ): ts.SourceFile {
    // Whether a file is a module is fixed when it is parsed, and these decide that.
    const setting = path.includes("/node_modules/")
      ? `${parsing.impliedNodeFormat}`
      : [parsing.impliedNodeFormat, options.module, options.moduleDetection, options.jsx].join();
    const known = this.#files.get(path);
    if (known?.setting === setting && known.file.text === text) return known.file;
    const jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
    const file = ts.createSourceFile(path, text, { ...parsing, jsDocParsingMode });
    this.#files.set(path, { setting, file });
    return file;
  }
}
