// An import of another package of the workspace leads to its last build, whose types may be stale
// or have lost their comments: a `@hidden` field would be sent. So its sources are read instead.
import { posix } from "node:path";
import { ts } from "../typescript.ts";
import type { Disk } from "./disk.ts";
import { sourceExtensions, type Tsconfig } from "./tsconfig.ts";

const configNames = ["tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json"];

/** Where bundlers write, which a tsconfig need not say. */
const usualOutputs = ["dist", "build"];

export class Workspaces {
  readonly #root: string;
  readonly #disk: Disk;
  readonly #parse: Tsconfig["parseReferenced"];
  readonly #sources = new Map<string, string | undefined>();
  readonly #options = new Map<string, ts.CompilerOptions>();

  constructor(root: string, disk: Disk, { parseReferenced }: Tsconfig) {
    this.#root = root;
    this.#disk = disk;
    this.#parse = parseReferenced;
  }

  /** The source that a declaration file was built from. */
  sourceOf(path: string): string | undefined {
    const stem = path.replace(/\.d\.[cm]?ts$/, "");
    if (stem === path || path.includes("/node_modules/")) return undefined;
    return this.#sources.getOrInsertComputed(stem, () => this.#search(stem, posix.dirname(stem)));
  }

  /** For the sources of a package that `sourceOf` has led to: the options it is built with. */
  optionsOf(path: string): ts.CompilerOptions | undefined {
    return this.#options.get(path);
  }

  /** Asks the tsconfigs of the nearest folder that has any. */
  #search(stem: string, folder: string): string | undefined {
    if (folder === this.#root || folder === posix.dirname(folder)) return undefined;
    const paths = configNames.map((name) => `${folder}/${name}`).filter(this.#disk.fileExists);
    if (paths.length === 0) return this.#search(stem, posix.dirname(folder));
    for (const { options, fileNames } of paths.flatMap((path) => this.#parse(path) ?? [])) {
      const source = possibleSources(stem, folder, options).find(this.#disk.fileExists);
      if (!source) continue;
      for (const path of [source, ...fileNames]) this.#options.getOrInsert(path, options);
      return source;
    }
    return undefined;
  }
}

function possibleSources(stem: string, folder: string, options: ts.CompilerOptions): string[] {
  const { declarationDir, outDir, rootDir } = options;
  const outputs = [declarationDir, outDir, ...usualOutputs.map((name) => `${folder}/${name}`)];
  const output = outputs.find((each) => each && stem.startsWith(`${each}/`));
  if (!output) return [];
  return [...(rootDir ? [rootDir] : []), `${folder}/src`, folder].flatMap((root) =>
    sourceExtensions.map((extension) => root + stem.slice(output.length) + extension),
  );
}

/** Blanks the members that `stripInternal` keeps out of a package's types. Offsets stay as they are. */
export function withoutInternals(path: string, text: string): string {
  if (!text.includes("@internal")) return text;
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.ESNext, true);
  let kept = text;
  const blank = ({ pos, end }: ts.TextRange): void => {
    kept = kept.slice(0, pos) + kept.slice(pos, end).replaceAll(/\S/g, " ") + kept.slice(end);
  };
  const visit = (node: ts.Node): void => {
    const isMember = ts.isTypeElement(node) || ts.isClassElement(node);
    const extent = ts.isParameter(node) ? node.modifiers : isMember && node;
    if (extent && ts.isInternalDeclaration(node, file)) blank(extent);
    else ts.forEachChild(node, visit);
  };
  visit(file);
  return kept;
}
