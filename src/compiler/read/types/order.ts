// The checker's order of members depends on what it was asked before. Generated files must not.
import type { ts } from "../typescript.ts";

export type Rank = readonly [text: string, position: number];

/** By the file's name alone, since its folder differs from machine to machine. */
export function rankOf(declaration: ts.Node): Rank {
  const { fileName } = declaration.getSourceFile();
  return [fileName.slice(fileName.lastIndexOf("/") + 1), declaration.pos];
}

export function compareRanks(a: Rank, b: Rank): number {
  return compare(a[0], b[0]) || a[1] - b[1];
}

export function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
