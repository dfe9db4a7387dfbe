export type Unit = "ms" | "µs" | "bytes" | "count";

/** One line of a section's table. Lower is always better. */
export interface Row {
  readonly work: string;
  readonly unit: Unit;
  /** By subject. The one under test is named `mcpgen`. */
  readonly figures: Readonly<Record<string, number>>;
  /** The subject that the ratio is taken against. Default: the best peer, or else `bare`. */
  readonly against?: string;
  /** The target for that ratio. */
  readonly atMost?: number;
  /** Puts the ratio in the chart, under this label. */
  readonly chart?: string;
}

/** What a file in sections/ exports. */
export interface Section {
  readonly title: string;
  /** List the rows by ratio, the worst first. */
  readonly worstFirst?: boolean;
  measure(): AsyncIterable<Row>;
}

export function rival({ figures, against }: Row): string | undefined {
  const others = Object.entries(figures)
    .filter(([name]) => name !== "mcpgen")
    .toSorted(([, a], [, b]) => a - b)
    .map(([name]) => name);
  return against ?? others.find((name) => name !== "bare") ?? others[0];
}

export function ratio(row: Row): number {
  return (row.figures.mcpgen ?? NaN) / (row.figures[rival(row) ?? ""] ?? NaN);
}
