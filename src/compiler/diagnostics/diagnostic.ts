import type { Span } from "../model/span.ts";

/** One entry of the catalog. `{{name}}` in either text is filled in when it is reported. */
export interface CatalogEntry {
  /** The cause. */
  readonly message: string;
  readonly remedy: string;
  /** An error unless stated. A notice does not stop the build. */
  readonly severity?: Diagnostic["severity"];
}

export interface Diagnostic {
  readonly code: string;
  readonly severity: "error" | "notice";
  readonly message: string;
  readonly remedy: string;
  readonly span?: Span;
}

export type Report = (diagnostic: Diagnostic) => void;
