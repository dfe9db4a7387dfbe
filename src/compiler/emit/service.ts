// Prints `services/*.ts`: one source file's rows of the dispatch table.
import type { Json } from "../../runtime/codecs/json.ts";
import type { GeneratedFile } from "../model/compilation.ts";
import type { ManifestResource, ManifestTool } from "../model/manifest.ts";
import { camelCase, errorCode } from "../model/naming.ts";
import { makersOf, type Operation, usesContext } from "../model/server.ts";
import { isRequired, literalsOf, notesOf, visibleProperties } from "../model/shape-queries.ts";
import type { Property } from "../model/shape.ts";
import { tagOf } from "../model/tags.ts";
import { isPerCall, type Maker } from "../model/wiring.ts";
import { arrowCode, callNames, type Scope } from "./calls.ts";
import { tablesType } from "./declared.ts";
import type { Entry } from "./manifest.ts";
import { OutputFile } from "./output-file.ts";
import type { Group, Plan } from "./plan.ts";
import { identifier, literal, objectOf } from "./printer.ts";
import { usesHeaders } from "./schema.ts";

type Fields = (readonly [string, string | undefined])[];

/** The fields of a manifest entry that a row has too, in the order in which it shows them. */
const traits = [
  "mode",
  "uri",
  "mimeType",
  "title",
  "description",
  "scopes",
  "timeout",
  "rateLimit",
  "confirm",
  "idempotent",
  "nonDestructive",
  "closedWorld",
  "task",
  "worker",
] satisfies (keyof (ManifestTool & ManifestResource))[];

export function servicePath({ stem }: Group): string {
  return `services/${stem}.ts`;
}

export function serviceExport({ stem }: Group): string {
  return identifier(`${camelCase(stem)}Operations`);
}

export function emitService(
  plan: Plan,
  group: Group,
  entries: ReadonlyMap<Operation, Entry>,
): GeneratedFile {
  const file = new OutputFile(plan, servicePath(group), [...callNames, serviceExport(group)]);
  const names = new Map(makersOf(group.operations).map((maker) => [maker, file.nameFor(maker)]));
  const parameters = [...names].map(([maker, name]) => `${name}: ${typeOf(file, maker)}`);

  const tables = (["tool", "resource", "prompt"] as const).map((kind): Fields[number] => {
    const rows = group.operations.flatMap((operation): Fields => {
      const entry = entries.get(operation);
      if (operation.kind !== kind || !entry) return [];
      const fields = fieldsOf({ file, names }, operation, entry);
      return [[operation.name, `${file.runtime(kind)}(${objectOf(fields, "tall")})`]];
    });
    return [`${kind}s`, rows.length > 0 ? objectOf(rows, "tall") : undefined];
  });
  const type = plan.target.needsTypes ? `: ${tablesType(file, group.operations)}` : "";
  file.addWithCodecs(`export function ${serviceExport(group)}(${parameters.join(", ")})${type} {
    return ${objectOf(tables, "tall")};
  }`);
  return file.finish(group.file);
}

function typeOf(file: OutputFile, maker: Maker): string {
  return isPerCall(maker)
    ? `${file.runtimeType("PerCall")}<typeof ${file.type(maker.source)}>`
    : file.type(maker.makes ?? maker.source);
}

function fieldsOf(scope: Scope, operation: Operation, entry: Entry): Fields {
  const { file } = scope;
  const { codecs } = file;
  const { kind, result, throws, list } = operation;
  const stated = new Map<string, Json>(Object.entries(entry));
  const statedCode = (name: string): Fields[number] => {
    const value = stated.get(name);
    return [
      name,
      value === undefined || (Array.isArray(value) && value.length === 0)
        ? undefined
        : literal(value),
    ];
  };
  const flag = (isSet: boolean): string | undefined => (isSet ? "true" : undefined);
  const table = (fields: Fields): string | undefined =>
    fields.length > 0 ? objectOf(fields) : undefined;
  const forms = operation.forms.map(({ name, question, shape }): Fields[number] => {
    const schema = entry.forms?.[name] ?? {};
    return [
      name,
      `{ question: ${literal(question)}, schema: ${literal(schema)}, input: ${codecs.decoder(shape)} }`,
    ];
  });
  const properties = visibleProperties(operation.input);
  const output = `${file.runtime("returns")}.${result.kind}`;

  return [
    ...traits.map(statedCode),
    ["defaults", table(confirmedDefaults(operation))],
    ["throws", table(throws.map((thrown) => [errorCode(thrown.name), file.value(thrown)]))],
    ["usesContext", flag(usesContext(operation))],
    ["usesHeaders", flag(kind === "tool" && usesHeaders(operation.input))],
    ["mayAsk", flag(result.mayAsk)],
    ...(kind === "tool" ? schemasOf(file, operation, entry) : []),
    ["arguments", kind === "prompt" ? literal(properties.map(promptArgument)) : undefined],
    ["input", codecs.decoder(operation.input)],
    ["forms", table(forms)],
    ["call", arrowCode(scope, operation.call, ["args", "call"], result.nullable)],
    ["output", result.shape ? `${output}(${codecs.encoder(result.shape)})` : output],
    ["list", list && arrowCode(scope, list, ["call"])],
    ["complete", kind === "tool" ? undefined : table(completionsOf(scope, operation))],
  ];
}

/** The decoder does not give what an initializer does, and the person must see what will run. */
function confirmedDefaults(operation: Operation): Fields {
  const question = tagOf(operation, "confirm")?.value ?? "";
  return visibleProperties(operation.input).flatMap((property): Fields => {
    const fallback = notesOf(property).default;
    const isShown = fallback && !fallback.applied && question.includes(`{${property.name}}`);
    return isShown ? [[property.name, literal(fallback.value)]] : [];
  });
}

/** Many tools return the same named type, so its schema stands once. */
function schemasOf(
  file: OutputFile,
  { result }: Operation,
  { inputSchema, outputSchema }: Entry,
): Fields {
  // Without a declared type, tsc takes quadratic time over a long `anyOf`.
  const output = outputSchema && literal(outputSchema);
  const name = result.kind === "object" ? result.shape?.name : undefined;
  return [
    ["inputSchema", literal(inputSchema)],
    [
      "outputSchema",
      output && name
        ? file.constant(`${camelCase(name)}Schema`, file.runtimeType("JsonObject"), output)
        : output,
    ],
  ];
}

function promptArgument(property: Property): Json {
  const { description } = notesOf(property);
  return {
    name: property.name,
    ...(description && { description }),
    required: isRequired(property),
  };
}

function completionsOf(scope: Scope, { input, completers }: Operation): Fields {
  return visibleProperties(input).flatMap(({ name, shape }): Fields => {
    const call = completers.get(name);
    if (call) return [[name, arrowCode(scope, call, ["typed", "others", "call"])]];
    const values = literalsOf(shape);
    return values.length > 0 ? [[name, literal(values)]] : [];
  });
}
