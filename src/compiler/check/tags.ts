import { parseDuration, parseRate } from "../../runtime/codecs/units.ts";
import { diagnose } from "../diagnostics/catalog.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { errorCode } from "../model/naming.ts";
import { argumentNames, type Operation } from "../model/server.ts";
import { type Tag, tagOf, wordsIn } from "../model/tags.ts";

/** OAuth's scope-token, less what is more likely a slip: brackets, `@`, `*` alone, stray colons. */
const scopeToken = /^(?!\*$|[:=.-])[\w!#$%&*+./:=?^|~-]+(?<![.:])$/;

const values: Readonly<Record<string, readonly [fits: (tag: Tag) => unknown, expected: string]>> = {
  task: [({ value }) => /^(required)?$/.test(value), "nothing, or `required`"],
  timeout: [({ value }) => parseDuration(value), "a duration such as 500ms, 30s, 5m or 1h"],
  rateLimit: [({ value }) => parseRate(value), "a rate such as 10/min or 100/15m"],
  title: [({ value }) => value, "a display name"],
  reveals: [({ value }) => value, "the name of a field"],
  prefix: [({ value }) => /^[A-Za-z][\w-]*$/.test(value), "a word of letters, digits, _ and -"],
  mimeType: [({ value }) => /^[\w.+-]+\/[\w.+-]+(\s*;.*)?$/.test(value), "a type such as text/csv"],
  scope: [
    (tag) =>
      /^.+$/.test(tag.value) &&
      wordsIn(tag).length > 0 &&
      wordsIn(tag).every((word) => scopeToken.test(word)),
    "scopes such as `tickets:write`, on its own line, with no prose after it",
  ],
};

export function* checkTags(operation: Operation): Generator<Diagnostic> {
  for (const tag of operation.tags) {
    const { name, value, span } = tag;
    const [fits, expected = ""] = (Object.hasOwn(values, name) && values[name]) || [];
    if (fits && !fits(tag)) yield diagnose("invalid-tag", span, { name, expected });
    if (name === "tool" && !/^(read|write|execute)$/.test(value)) {
      yield diagnose("invalid-mode", span, { found: value ? `"${value}"` : "nothing" });
    }
  }

  const confirm = tagOf(operation, "confirm");
  for (const [, variable = ""] of confirm?.value.matchAll(/\{([^{}]*)\}/g) ?? []) {
    yield* checkVariable(operation, variable, confirm);
  }

  for (const [code, [first, second]] of Map.groupBy(operation.throws, ({ name }) =>
    errorCode(name),
  )) {
    if (!first || !second) continue;
    const reason = `has the code ${code}, and so has ${first.name}`;
    yield diagnose("invalid-throws", tagOf(operation, "throws")?.span, {
      name: second.name,
      reason,
    });
  }
}

export function* checkVariable(
  operation: Operation,
  name: string,
  tag: Tag | undefined,
): Generator<Diagnostic> {
  const names = argumentNames(operation);
  if (names.includes(name)) return;
  yield diagnose("unknown-variable", tag?.span, { name, names: names.join(", ") || "none" });
}
