/** The layout of a tuple, whose items may be marked `optional` or `rest`. */
export interface Positions<Codec> {
  readonly least: number;
  readonly most: number;
  at(index: number, length: number): Codec;
}

export function positionsOf<Codec extends object>(items: readonly Codec[]): Positions<Codec> {
  const marks = items.map((item) => ("presence" in item ? item.presence : undefined));
  const rest = marks.indexOf("rest");
  return {
    least: marks.filter((mark) => mark === undefined).length,
    most: rest < 0 ? items.length : Infinity,
    at: (index, length) =>
      items[rest < 0 || index < rest ? index : Math.max(rest, items.length - length + index)]!,
  };
}
