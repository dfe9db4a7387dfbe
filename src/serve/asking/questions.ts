import { builtins } from "../../runtime/codecs/builtins.ts";
import { isRecord, type JsonObject } from "../../runtime/codecs/json.ts";
import type { Call } from "../../runtime/pipeline/call.ts";

/** No parameter can have this name, so no form does. */
export const confirmKey = "mcpgen/confirm";

const longestValue = 500;

export interface Question {
  readonly key: string;
  readonly message: string;
  readonly schema: JsonObject;
}

/** The keys of an operation's questions, in the order in which they are asked. */
export function questionKeys({ entry: { operation } }: Call): string[] {
  const forms = Object.keys(operation.forms ?? {});
  return operation.confirm === undefined ? forms : [confirmKey, ...forms];
}

export function questionFor({ entry: { operation }, args }: Call, key: string): Question {
  const form = operation.forms?.[key];
  if (form) return { key, message: form.question, schema: form.schema };
  const given = Object.entries(isRecord(args) ? args : {}).filter(([, it]) => it !== undefined);
  const values = new Map([...Object.entries(operation.defaults ?? {}), ...given]);
  const message = (operation.confirm ?? "").replaceAll(/\{([^{}]*)\}/g, (_, name: string) =>
    show(values.get(name)),
  );
  return { key, message, schema: { type: "object", properties: {} } };
}

/** The model wrote this value and the person will trust it, so nothing in it may be invisible. */
function show(value: unknown): string {
  if (value === undefined) return "(not given: the default applies)";
  const plain = simplify(value);
  const text = typeof plain === "string" ? plain : JSON.stringify(plain, (_, it) => simplify(it));
  const visible = text
    .slice(0, longestValue)
    .replaceAll(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, escape);
  const rest = text.length - longestValue;
  return rest > 0 ? `${visible}… (and ${rest} more characters)` : visible || '""';
}

function simplify(value: unknown): unknown {
  if (value instanceof Uint8Array) return `(${value.length} bytes)`;
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return Object.fromEntries(value);
  const builtin = Object.values(builtins).find((each) => each.holds(value));
  return builtin ? builtin.print(value as never) : value;
}

function escape(character: string): string {
  return character === "\n" ? "\\n" : `\\u{${character.codePointAt(0)?.toString(16)}}`;
}
