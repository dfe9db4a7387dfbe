import { diagnose } from "../../diagnostics/catalog.ts";
import type { Call, Operation } from "../../model/server.ts";
import { notesOf, visibleProperties } from "../../model/shape-queries.ts";
import type { ObjectShape } from "../../model/shape.ts";
import { tagOf } from "../../model/tags.ts";
import { descriptionOf, type LinkResolver, plainText } from "../comments/docs.ts";
import type { Exposed } from "../declarations/discover.ts";
import { callableOf, parametersOf } from "../declarations/signatures.ts";
import { nameSpanOf } from "../symbols.ts";
import { readHelper } from "./helpers.ts";
import { readInputs, type ServerReading } from "./inputs.ts";
import { readResultKind } from "./result-kinds.ts";
import { readThrows } from "./throws.ts";

export function readOperation(reading: ServerReading, exposed: Exposed): Operation | undefined {
  const { kind, name, member, source, owner, tags } = exposed;
  const [node, ...overridden] = exposed.declarations;
  const span = nameSpanOf(node);
  const callable = callableOf(reading, node, owner);
  if (typeof callable === "string") {
    const at = tagOf(exposed, kind)?.span;
    reading.report(diagnose("unservable", at, { name: kind, reason: callable }));
    return undefined;
  }

  const link: LinkResolver = (target) => reading.links.wireName(target, exposed);
  const parameters = parametersOf(reading, callable.signature, node, overridden).map((each) => ({
    ...each,
    owner,
    description: each.description && plainText(each.description, link),
    fields: (each.fields ?? []).map((field) => ({
      ...field,
      description: plainText(field.description, link),
    })),
  }));
  const { input, forms, supplies } = readInputs(reading, parameters);
  const callee = owner
    ? { instance: reading.makers.instanceOf(owner, source), method: member }
    : source;
  const list = kind === "resource" ? tagOf(exposed, "list") : undefined;
  return {
    kind,
    name,
    file: source.file,
    label: owner ? `${source.name}.${member}` : member,
    span,
    description: describe(exposed, link),
    tags,
    throws: readThrows(reading, exposed),
    input,
    forms,
    call: { callee, supplies },
    result: readResultKind(reading, exposed, callable),
    list: list && readHelper(reading, exposed, "list", { name: list.value, span: list.span }),
    completers: new Map(kind === "tool" ? [] : completersOf(reading, exposed, input)),
  };
}

/** `@returns` goes in the description, as few hosts show a model the output schema. */
function describe({ docs }: Exposed, link: LinkResolver): string | undefined {
  const written = docs.tags.findLast(({ name }) => name === "returns" || name === "return");
  const returns = plainText(written?.value.replace(/^(\{(?!@)[^}]*\}\s*)?(- )?/, "") ?? "", link);
  const paragraphs = [descriptionOf(docs, link), returns && `Returns: ${returns}`];
  return paragraphs.filter(Boolean).join("\n\n") || undefined;
}

function completersOf(
  reading: ServerReading,
  exposed: Exposed,
  input: ObjectShape,
): [string, Call][] {
  return visibleProperties(input).flatMap((property) => {
    const { complete } = notesOf(property);
    const call = complete && readHelper(reading, exposed, "complete", complete);
    return call ? [[property.name, call]] : [];
  });
}
