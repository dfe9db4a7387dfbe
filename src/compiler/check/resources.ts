import { diagnose } from "../diagnostics/catalog.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Operation } from "../model/server.ts";
import { isRequired, visibleProperties } from "../model/shape-queries.ts";
import { tagOf } from "../model/tags.ts";
import { checkVariable } from "./tags.ts";

const variable = /[\w.-]+/.source;
const template = new RegExp(
  `^(?:[^\\s{}]|\\{\\+?${variable}\\})*(?:\\{\\?${variable}(?:,${variable})*\\})?$`,
);

export function* checkResource(resource: Operation): Generator<Diagnostic> {
  const tag = tagOf(resource, "resource");
  const uri = tag?.value ?? "";
  const names = uri
    .matchAll(/\{[+?]?([^}]*)\}/g)
    .flatMap(([, list = ""]) => list.split(","))
    .toArray();
  const reason = flawIn(uri, names);
  if (reason) {
    yield diagnose("invalid-uri", tag?.span, { uri, reason });
    return;
  }

  const unknown = names.flatMap((name) => [...checkVariable(resource, name, tag)]);
  yield* unknown;
  for (const property of unknown.length > 0 ? [] : visibleProperties(resource.input)) {
    if (names.includes(property.name) || !isRequired(property)) continue;
    yield diagnose("invalid-uri", tag?.span, {
      uri,
      reason: `it has no {${property.name}}, which the method needs`,
    });
  }
  const list = tagOf(resource, "list");
  if (list && names.length === 0) {
    yield diagnose("misplaced-tag", list.span, {
      name: "list",
      places: "a resource whose URI has variables",
    });
  }
}

function flawIn(uri: string, names: readonly string[]): string | undefined {
  if (!/^[a-z][a-z\d+.-]*:./i.test(uri)) return "it does not start with a scheme";
  if (!template.test(uri)) return "it has a space, or braces of an unknown form";
  if (/\}\{[^?]/.test(uri)) return "nothing separates two of its variables";
  return new Set(names).size < names.length ? "it has the same variable twice" : undefined;
}
