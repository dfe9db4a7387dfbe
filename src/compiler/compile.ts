import { check, checkNotEmpty } from "./check/check.ts";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import { typeEntries } from "./diagnostics/entries/types.ts";
import { emit } from "./emit/emit.ts";
import { compareText } from "./emit/printer.ts";
import type { Compilation, ProjectConfig } from "./model/compilation.ts";
import { ParseCache } from "./read/project/parse-cache.ts";
import { read } from "./read/read.ts";

export { ParseCache };

/** Compiles every server of a project: read, check, emit. It runs no source and writes nothing. */
export function compile(config: ProjectConfig, cache = new ParseCache()): Compilation {
  const model = read(config, cache);
  const { inputs } = model;
  const servers = model.servers.map(({ server }) => server);

  const diagnostics = inOrder([...model.diagnostics, ...check(servers)]);
  if (diagnostics.some(({ severity }) => severity === "error")) {
    return { servers: [], diagnostics, inputs };
  }

  return {
    servers: model.servers.map(({ server, target }) => emit(server, target, config.root)),
    diagnostics: [...diagnostics, ...checkNotEmpty(servers)],
    inputs,
  };
}

/** By place, and each once, though it may have been met through many tools or servers. */
function inOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const distinct = new Map<string, Diagnostic>();
  for (const each of diagnostics) {
    // A fault in a type is one fault, whatever the path by which it was reached.
    const what = Object.hasOwn(typeEntries, each.code) ? each.code : each.message;
    distinct.getOrInsert(`${each.span?.file}:${each.span?.start} ${what}`, each);
  }
  return [...distinct.values()].sort(
    ({ span: a }, { span: b }) =>
      compareText(a?.file ?? "", b?.file ?? "") || (a?.start ?? 0) - (b?.start ?? 0),
  );
}
