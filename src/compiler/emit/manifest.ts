// The manifest is also the source of the static parts of generated code, so the two cannot differ.
import { generatedFormat } from "../../runtime/codecs/format.ts";
import { isSecretVariable } from "../../runtime/codecs/secret-names.ts";
import {
  type Manifest,
  type ManifestOperation,
  type ManifestResource,
  type ManifestTool,
  type ManifestVariable,
} from "../model/manifest.ts";
import { errorCode } from "../model/naming.ts";
import { relativePath } from "../model/paths.ts";
import type { Operation, Server } from "../model/server.ts";
import { notesOf, visibleProperties } from "../model/shape-queries.ts";
import { type TagName, tagOf, wordsOf } from "../model/tags.ts";
import { isGiven, suppliedNeeds } from "../model/wiring.ts";
import type { Plan } from "./plan.ts";
import { collectFacts } from "./schema-facts.ts";
import { formSchema } from "./schema-form.ts";
import { inputSchema, outputSchema, valueSchema } from "./schema.ts";

export type Entry = ManifestTool | ManifestResource | ManifestOperation;

type Present<Fields> = { [Name in keyof Fields]?: Exclude<Fields[Name], undefined | false> };

/** The fields that say something: those that are not undefined, false or an empty list. */
function present<const Fields extends object>(fields: Fields): Present<Fields> {
  const says = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : Boolean(value);
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => says(value)),
  ) as Present<Fields>;
}

export function entryOf(operation: Operation, root: string): Entry {
  const { kind, name, description, result, forms } = operation;
  const value = (tag: TagName): string | undefined => tagOf(operation, tag)?.value;
  const has = (tag: TagName): boolean => value(tag) !== undefined;
  const question = value("confirm")?.replaceAll(/(?<!\n)\n(?!\n)\s*/g, " ");
  const particular = {
    tool: {
      mode: value("tool"),
      idempotent: has("idempotent"),
      nonDestructive: has("nonDestructive"),
      closedWorld: has("closedWorld"),
      task: has("task") && (value("task") || "optional"),
      worker: has("worker"),
    },
    resource: { uri: value("resource"), mimeType: value("mimeType") },
    prompt: {},
  }[kind];
  const input = { inputSchema: inputSchema(operation.input) };
  const output = present({ outputSchema: result.shape && outputSchema(result.shape) });
  const undescribed = visibleProperties(operation.input).filter((it) => !notesOf(it).description);
  return {
    name,
    ...present({ title: value("title"), description }),
    source: `${relativePath(root, operation.file)}#${operation.label}`,
    ...present(particular),
    scopes: wordsOf(operation, "scope"),
    ...present({
      confirm: question === "" ? `Run ${name}?` : question,
      timeout: value("timeout"),
      rateLimit: value("rateLimit"),
      errors: operation.throws.map((thrown) => errorCode(thrown.name)),
      reveals: wordsOf(operation, "reveals"),
      forms:
        forms.length > 0 &&
        Object.fromEntries(forms.map((form) => [form.name, formSchema(form.shape)])),
    }),
    ...input,
    returns: result.kind,
    ...output,
    ...present({
      facts: collectFacts({ ...input, ...output }),
      undescribed: undescribed.map((argument) => argument.name),
    }),
  };
}

export function manifestOf(
  { config }: Server,
  plan: Plan,
  entries: ReadonlyMap<Operation, Entry>,
): Manifest {
  const ofKind = (kind: Operation["kind"]): Entry[] =>
    [...entries].flatMap(([operation, entry]) => (operation.kind === kind ? [entry] : []));
  return {
    generator: "mcpgen",
    format: generatedFormat,
    ...present({ name: config.name, instructions: config.instructions }),
    tools: ofKind("tool") as ManifestTool[],
    resources: ofKind("resource") as ManifestResource[],
    prompts: ofKind("prompt"),
    variables: variablesOf(plan),
    services: [...plan.keys].map(([maker, key]) => ({ key, required: isGiven(maker) })),
  };
}

function variablesOf({ order }: Plan): ManifestVariable[] {
  const variables = new Map<string, ManifestVariable>();
  for (const { from, name: parameter } of order.flatMap(suppliedNeeds)) {
    if (from.kind !== "env") continue;
    const name = from.tag.value;
    const earlier = variables.get(name);
    const schema = earlier?.schema ?? valueSchema(from.value);
    variables.set(name, {
      name,
      ...present({ description: earlier?.description ?? notesOf(from.value).description }),
      required: Boolean(earlier?.required) || from.value.presence === "required",
      secret: Boolean(earlier?.secret) || [name, parameter].some(isSecretVariable),
      schema,
      ...present({ facts: collectFacts({ schema }) }),
    });
  }
  return [...variables.values()];
}
