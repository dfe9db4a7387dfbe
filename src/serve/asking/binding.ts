import type { Caller } from "../../runtime/caller.ts";
import { isRecord } from "../../runtime/codecs/json.ts";
import type { Entry } from "../../runtime/entry.ts";

const { hash } = process.getBuiltinModule("node:crypto");

/** Stands for one caller's call of one operation with these arguments, in any order of keys. */
export function bindingOf(caller: Caller, { kind, name }: Entry, args: unknown): string {
  const text = JSON.stringify([caller.id, kind, name, args ?? {}], (_, value: unknown) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return hash("sha256", text, "base64url");
}
