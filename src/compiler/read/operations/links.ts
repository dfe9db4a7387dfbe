import type { Exposed } from "../declarations/discover.ts";
import { writtenNameOf } from "../symbols.ts";
import type { ts } from "../typescript.ts";

/** Finds operations by the names that code and comments use for them. */
export class Links {
  readonly #byMember: ReadonlyMap<string, readonly Exposed[]>;

  constructor(all: readonly Exposed[]) {
    this.#byMember = Map.groupBy(all, ({ member }) => member);
  }

  /** `search` is first looked for beside `from`. `Tickets.search` and `Tickets#search` work too. */
  wireName(target: string, from?: Exposed): string | undefined {
    const [member = "", owner = "this"] = target.replace(/\(\)$/, "").split(/[.#]/).reverse();
    const named = this.#byMember.get(member) ?? [];
    if (owner !== "this" && owner !== "") {
      return named.find(({ source }) => source.name === owner)?.name;
    }
    const beside = named.find(
      (each) => each.owner === from?.owner && each.source.file === from?.source.file,
    );
    return (beside ?? (named.length === 1 ? named[0] : undefined))?.name;
  }

  /** The operation that runs this declaration, on the same instance as `from`. */
  sibling(from: Exposed, declaration: ts.Declaration): Exposed | undefined {
    return this.#byMember
      .get(writtenNameOf(declaration) ?? "")
      ?.find(({ owner, declarations }) => owner === from.owner && declarations[0] === declaration);
  }
}
