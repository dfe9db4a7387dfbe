/** The candidate that `name` is most likely a slip for, where one is close enough. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(name);
  let best: string | undefined;
  let least = Math.min(3, Math.max(1, Math.floor(typed.length / 3))) + 1;
  for (const candidate of candidates) {
    const folded = fold(candidate);
    if (Math.abs(folded.length - typed.length) >= least) continue;
    const edits = distance(typed, folded);
    if (edits < least && edits < Math.max(typed.length, 1)) [best, least] = [candidate, edits];
  }
  return best;
}

/** Case style is no difference: `max_items` is `maxItems`. */
function fold(name: string): string {
  return name.toLowerCase().replaceAll(/[-_ ]/g, "");
}

/** Counts insertions, deletions, changes and swaps of two neighbours. */
export function distance(a: string, b: string): number {
  let older: number[] = [];
  let above: number[] = [];
  for (let j = 0; j <= b.length; j++) above.push(j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const changed = above[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1);
      const edits = Math.min(above[j]! + 1, row[j - 1]! + 1, changed);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row.push(swapped ? Math.min(edits, older[j - 2]! + 1) : edits);
    }
    older = above;
    above = row;
  }
  return above[b.length]!;
}
