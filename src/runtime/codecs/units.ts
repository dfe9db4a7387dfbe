const millisecondsPer: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  sec: 1000,
  second: 1000,
  m: 60_000,
  min: 60_000,
  minute: 60_000,
  h: 3_600_000,
  hour: 3_600_000,
  d: 86_400_000,
  day: 86_400_000,
};

/** Timers overflow past 2³¹ ms, a little over 24 days. */
const longestDuration = 24 * 86_400_000;

export interface Rate {
  readonly calls: number;
  readonly windowMs: number;
}

/** Reads `500ms`, `30s`, `5m`, `1h` or `2d` as milliseconds, from 1 ms to 24 days. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(ms|[a-z]+?)s?$/.exec(text) ?? [];
  const scale = Object.hasOwn(millisecondsPer, unit) ? millisecondsPer[unit] : undefined;
  const milliseconds = Math.round(Number(amount) * Number(scale));
  return milliseconds >= 1 && milliseconds <= longestDuration ? milliseconds : undefined;
}

/** Reads `10/min` or `100/15m`. */
export function parseRate(text: string): Rate | undefined {
  const [, calls, count, unit] = /^([1-9]\d*) ?\/ ?(\d*)(\D+)$/.exec(text) ?? [];
  const windowMs = parseDuration(`${count || 1}${unit}`);
  return calls && windowMs ? { calls: Number(calls), windowMs } : undefined;
}
