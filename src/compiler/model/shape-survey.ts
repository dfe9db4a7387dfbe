import { childrenOf, identityOf, resolve } from "./shape-queries.ts";
import type { Shape } from "./shape.ts";

/** Which shapes are shared, and which hold themselves, among all that were added. */
export class Survey {
  readonly #uses = new Map<object, number>();
  readonly #recursive = new Set<object>();

  add(root: Shape): this {
    const queue = [root];
    for (const next of queue) {
      const shape = resolve(next);
      const identity = identityOf(shape);
      if (next.kind === "reference") this.#recursive.add(identity);
      const uses = this.#uses.get(identity) ?? 0;
      this.#uses.set(identity, uses + 1);
      if (uses === 0) for (const child of childrenOf(shape)) queue.push(child);
    }
    return this;
  }

  isShared(shape: Shape): boolean {
    return (this.#uses.get(identityOf(shape)) ?? 0) > 1;
  }

  isRecursive(shape: Shape): boolean {
    return this.#recursive.has(identityOf(shape));
  }
}
