/** A place in a source file. Offsets count UTF-16 units of its text, after any BOM. */
export interface Span {
  /** Absolute. */
  readonly file: string;
  readonly start: number;
  readonly end: number;
}
