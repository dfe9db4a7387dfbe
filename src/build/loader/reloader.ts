import { createRequire, registerHooks } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Imports a module, and the project's files that it reaches, afresh each time. */
export class Reloader {
  /** The project's files that the latest import has reached. */
  readonly files = new Set<string>();
  readonly #everReached = new Set<string>();
  #round = 0;

  constructor() {
    registerHooks({
      resolve: (specifier, context, next) => {
        const resolved = next(specifier, context);
        const { url } = resolved;
        const isLibrary = /^mcpgen(\/|$)/.test(specifier) || url.includes("/node_modules/");
        if (isLibrary || !url.startsWith("file:") || !this.#has(context.parentURL)) return resolved;
        const fresh = this.#reach(url);
        return context.conditions.includes("require") ? resolved : { ...resolved, url: fresh };
      },
    });
  }

  import(path: string): Promise<unknown> {
    const { cache } = createRequire(path);
    for (const file of this.#everReached) delete cache[file];
    this.files.clear();
    this.#round++;
    return import(this.#reach(pathToFileURL(path).href));
  }

  #has(url: string | undefined): boolean {
    return url?.startsWith("file:") === true && this.#everReached.has(fileURLToPath(url));
  }

  /** Node never forgets an ES module, but takes it for another under another URL. */
  #reach(url: string): string {
    this.files.add(fileURLToPath(url));
    this.#everReached.add(fileURLToPath(url));
    const fresh = new URL(url);
    fresh.searchParams.set("reload", String(this.#round));
    return fresh.href;
  }
}
