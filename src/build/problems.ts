import type { Diagnostic } from "../compiler/diagnostics/diagnostic.ts";

export interface Problems {
  readonly diagnostics: readonly Diagnostic[];
  /** The text of the files that they point into. */
  readonly sources: ReadonlyMap<string, string>;
}

/** The configuration or the sources have errors. Nothing was written. */
export class BuildError extends Error {
  override name = "BuildError";
  readonly problems: Problems;

  constructor(diagnostics: readonly Diagnostic[], sources: Problems["sources"] = new Map()) {
    super(diagnostics.map(({ message }) => message).join("\n"));
    this.problems = { diagnostics, sources };
  }
}
