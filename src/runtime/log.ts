export const logLevels = ["trace", "debug", "info", "warn", "error", "silent"] as const;

export type LogLevel = (typeof logLevels)[number];

/** The server's own log. It redacts what it is given. */
export interface Log {
  readonly enabled: Readonly<Record<LogLevel, boolean>>;
  write(level: LogLevel, message: string, fields?: Readonly<Record<string, unknown>>): void;
}
