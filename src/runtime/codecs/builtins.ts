// The values that are strings on the wire. Globals are touched only on use, since some load slowly.
import { stringFormats } from "./string-formats.ts";

export interface Builtin {
  /** The type's name in TypeScript. */
  readonly name: string;
  /** The string, in words. */
  readonly text: string;
  /** JSON Schema's name for the string, where every value fits that. */
  readonly format?: string;
  /** May throw, or give `undefined`, for text of another form. */
  readonly parse: (text: string) => unknown;
  /** A value from input that the schema does not allow, but that has only one reading. */
  readonly repair?: (input: unknown) => unknown;
  readonly holds: (value: unknown) => boolean;
  readonly print: (value: never) => string;
}

type TemporalName =
  "Duration" | "Instant" | "PlainDate" | "PlainDateTime" | "PlainTime" | "ZonedDateTime";

/** `from` would drop an offset or a time that the type has no room for, so `isForm` comes first. */
function temporal(name: TemporalName, text: string, isForm: (text: string) => boolean): Builtin {
  return {
    name: `Temporal.${name}`,
    text,
    parse: (input) => (isForm(input) ? Temporal[name].from(input) : undefined),
    holds: (value) => value instanceof Temporal[name],
    print: String,
  };
}

const dateTime = "a date-time with an offset, such as 2030-01-31T09:30:00Z";

const isClockTime = (text: string): boolean => /^\d\d:\d\d(:[0-5]\d(\.\d+)?)?$/.test(text);

const bytes: Builtin = {
  name: "Uint8Array",
  text: "bytes in base64",
  parse: (text) => Uint8Array.fromBase64(text),
  holds: (value) => value instanceof Uint8Array,
  print: (value: Uint8Array) => value.toBase64(),
};

export type BuiltinName =
  Uncapitalize<TemporalName> | "bigint" | "buffer" | "bytes" | "date" | "url";

export const builtins: Readonly<Record<BuiltinName, Builtin>> = {
  bigint: {
    name: "bigint",
    text: 'an integer in a string, such as "123"',
    // The time to parse grows faster than the length.
    parse: (text) => (/^-?\d{1,4096}$/.test(text) ? BigInt(text) : undefined),
    repair: (input) => (Number.isSafeInteger(input) ? BigInt(input as number) : undefined),
    holds: (value) => typeof value === "bigint",
    print: String,
  },
  bytes,
  buffer: { ...bytes, parse: (text) => Buffer.from(Uint8Array.fromBase64(text).buffer) },
  date: {
    name: "Date",
    text: dateTime,
    format: "date-time",
    parse: (text) => (stringFormats["date-time"](text) ? new Date(text.toUpperCase()) : undefined),
    holds: (value) => value instanceof Date && !Number.isNaN(value.getTime()),
    print: (value: Date) => value.toISOString(),
  },
  url: {
    name: "URL",
    text: "an absolute URL",
    format: "uri",
    parse: (text) => (stringFormats.uri(text) ? new URL(text) : undefined),
    repair: (input) =>
      typeof input === "string" && /^\w+:\/\//.test(input) ? new URL(input) : undefined,
    holds: (value) => value instanceof URL,
    print: String,
  },
  instant: { ...temporal("Instant", dateTime, stringFormats["date-time"]), format: "date-time" },
  plainDate: {
    ...temporal("PlainDate", "a date, such as 2030-01-31", stringFormats.date),
    format: "date",
  },
  plainTime: temporal("PlainTime", "a time with no offset, such as 09:30:00", isClockTime),
  plainDateTime: temporal(
    "PlainDateTime",
    "a date-time with no offset, such as 2030-01-31T09:30:00",
    (text) => isClockTime(text.slice(11)),
  ),
  zonedDateTime: temporal(
    "ZonedDateTime",
    "a date-time with a time zone, such as 2030-01-31T09:30:00+01:00[Europe/Paris]",
    (text) => text.endsWith("]"),
  ),
  duration: temporal("Duration", "an ISO 8601 duration, such as P1DT2H", (text) => text !== ""),
};
