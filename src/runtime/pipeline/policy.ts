// Who may call what. Lists and calls both ask here, so they cannot disagree.
import { missingScopes, type Caller } from "../caller.ts";
import type { Entry } from "../entry.ts";
import type { Mode } from "../operations.ts";
import { nameMatcher } from "../patterns.ts";

export class Policy {
  readonly #modes: readonly Mode[];
  readonly #publishes: ((name: string) => boolean) | undefined;

  constructor(modes: readonly Mode[], tools: readonly string[] | undefined) {
    this.#modes = modes;
    this.#publishes = tools && nameMatcher(tools);
  }

  /** Whether clients may know of it. `execute()` reaches it either way. */
  isPublished(entry: Entry): boolean {
    if (!this.#publishes || entry.kind !== "tool" || isBuiltIn(entry)) return true;
    return this.#publishes(entry.name);
  }

  isModeOn(entry: Entry): boolean {
    return this.#modes.includes(entry.mode) || isBuiltIn(entry);
  }

  /** Why this caller may not call it, or `undefined` if they may. */
  denial(entry: Entry, caller: Caller): string | undefined {
    const { name, mode, scopes } = entry;
    if (!this.isModeOn(entry)) {
      const setting = `--modes ${[...this.#modes, mode].join(",")} (or MCPGEN_MODES)`;
      return `${name} needs mode "${mode}", which is off. The server's owner can turn it on with ${setting}.`;
    }
    if (scopes.length === 0) return undefined;
    const missing = missingScopes(caller, scopes);
    if (missing.length === 0) return undefined;
    return `${name} needs the scope${missing.length > 1 ? "s" : ""} ${missing.join(", ")}, which the caller lacks.`;
  }
}

function isBuiltIn(entry: Entry): boolean {
  return entry.source.origin === undefined;
}
