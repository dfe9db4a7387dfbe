// The kinds of value that settings take. Each reads the value as JSON has it, or as text.
import { parseDuration, parseRate, type Rate } from "../../runtime/codecs/units.ts";
import { splitList } from "../../runtime/wiring/assemble.ts";

export interface Kind<Value> {
  /** Stands for the value in `--help`. Absent for a switch. */
  readonly placeholder?: string;
  readonly expected: string;
  /** `undefined` for a bad value. It may throw a `BadValue` to say more. */
  readonly read: (value: unknown) => Value | undefined;
}

export class BadValue extends Error {}

function fromText<Value>(
  placeholder: string,
  expected: string,
  read: (text: string) => Value | undefined,
): Kind<Value> {
  return {
    placeholder,
    expected,
    read: (value) => (typeof value === "string" ? read(value.trim()) : undefined),
  };
}

export const text = fromText("TEXT", "some text", (value) => value || undefined);

/** In the settings file, it is relative to that file. */
export const path: Kind<string> = { ...text, placeholder: "FILE", expected: "a path" };

export const duration = fromText(
  "TIME",
  "a duration such as 500ms, 30s, 5m or 1h, up to 24d",
  parseDuration,
);

export const rate: Kind<Rate> = fromText("RATE", "a rate such as 100/min", parseRate);

export const token = fromText("KEY", "printable ASCII with no spaces", (value) =>
  /^[!-~]+$/.test(value) ? value : undefined,
);

export const scope = fromText("SCOPE", "a scope with no spaces or quotes", (value) =>
  /^[!#-[\]-~]+$/.test(value) ? value : undefined,
);

export const hostName = fromText("HOST", "a host name such as mcp.example.com, or *", (value) =>
  /^(\*|[\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i.test(value) ? value.toLowerCase() : undefined,
);

export const origin = fromText(
  "ORIGIN",
  "an origin such as https://app.example.com, or *",
  (value) => {
    if (value === "*") return value;
    const url = URL.parse(value);
    return url?.host && url.pathname.length <= 1 ? `${url.protocol}//${url.host}` : undefined;
  },
);

export const redisUrl = fromText("URL", "a redis:// or rediss:// URL", (value) =>
  /^rediss?:$/.test(URL.parse(value)?.protocol ?? "") ? value : undefined,
);

export const onOff: Kind<boolean> = {
  expected: "true or false",
  read(value) {
    const word = typeof value === "object" ? "" : String(value as string).toLowerCase();
    if (word === "true" || word === "1") return true;
    return word === "false" || word === "0" ? false : undefined;
  },
};

export function integer(placeholder: string, least: number, most: number): Kind<number> {
  return {
    placeholder,
    expected: `a whole number from ${least} to ${most}`,
    read(value) {
      const number = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
      const isWhole = typeof number === "number" && Number.isInteger(number);
      return isWhole && number >= least && number <= most ? number : undefined;
    },
  };
}

const bytesPer: Readonly<Record<string, number>> = { kb: 1e3, kib: 1024, mb: 1e6, mib: 1024 ** 2 };

export const size: Kind<number> = {
  placeholder: "SIZE",
  expected: "a size up to 256MiB, such as 65536, 512KiB or 4MiB",
  read(value) {
    const match = typeof value === "string" ? /^(\d+) ?([km]i?b)$/.exec(value.toLowerCase()) : null;
    const bytes = match ? Number(match[1]) * Number(bytesPer[String(match[2])]) : value;
    return integer("", 1, 256 * 1024 ** 2).read(bytes);
  },
};

export function oneOf<const Word extends string>(words: readonly Word[]): Kind<Word> {
  return fromText(words.join("|"), `one of ${words.join(", ")}`, (value) =>
    words.find((word) => word === value.toLowerCase()),
  );
}

export function listOf<Item>(item: Kind<Item>): Kind<readonly Item[]> {
  return {
    placeholder: "A,B",
    expected: `a list, each ${item.expected}`,
    read(value) {
      const items: unknown = typeof value === "string" ? splitList(value) : value;
      const read = Array.isArray(items) ? items.map(item.read) : undefined;
      return read?.every((each) => each !== undefined) ? read : undefined;
    },
  };
}
