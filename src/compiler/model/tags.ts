import { distance } from "../../runtime/codecs/nearest.ts";
import type { Span } from "./span.ts";

export interface Tag {
  /** Without the `@`. It may be another tool's tag, or a near miss of ours. */
  readonly name: string;
  /** Trimmed, with `\n` line ends, and without the backticks around a whole value. */
  readonly value: string;
  /** From the `@` to the end of what follows it on that line. */
  readonly span: Span;
}

/** Where a tag may stand. A `construction` parameter is a constructor's or a provider's. */
export type TagPlace =
  "tool" | "resource" | "prompt" | "class" | "provider" | "construction" | "value";

export interface TagRule {
  /** What follows the tag: nothing, a value on the same line, or text that may run over lines. */
  readonly takes: "nothing" | "line" | "text";
  readonly on: readonly TagPlace[];
  readonly repeats?: true;
  /** JSDoc or TSDoc defines it too, so it may be there for other readers. */
  readonly shared?: true;
}

const operation = ["tool", "resource", "prompt"] as const;
const policy = [...operation, "class"] as const;
const anywhere = [...policy, "provider", "construction", "value"] as const;

const hint = { takes: "nothing", on: ["tool", "class"] } as const;
const constraint = { takes: "line", on: ["value"] } as const;
const flag = { takes: "nothing", on: ["value"] } as const;
const prose = { takes: "text", on: anywhere, repeats: true, shared: true } as const;

/** Every tag that mcpgen reads. This feeds the parser, the suggestions and `tsdoc.json`. */
export const tagRules = {
  tool: { takes: "line", on: ["tool"] },
  resource: { takes: "line", on: ["resource"] },
  prompt: { takes: "nothing", on: ["prompt"] },
  name: { takes: "line", on: operation, shared: true },
  title: { takes: "line", on: [...operation, "value"], shared: true },
  prefix: { takes: "line", on: ["class"] },
  scope: { takes: "text", on: policy, repeats: true },
  timeout: { takes: "line", on: policy },
  rateLimit: { takes: "line", on: policy },
  throws: { takes: "text", on: policy, repeats: true, shared: true },
  confirm: { takes: "text", on: operation },
  task: { takes: "line", on: ["tool"] },
  worker: { takes: "nothing", on: ["tool"] },
  reveals: { takes: "line", on: operation, repeats: true },
  idempotent: hint,
  nonDestructive: hint,
  closedWorld: hint,
  mimeType: { takes: "line", on: ["resource"] },
  list: { takes: "line", on: ["resource"] },

  provide: { takes: "nothing", on: ["provider"] },
  env: { takes: "line", on: ["construction"] },

  description: prose,
  remarks: prose,
  param: prose,
  returns: prose,
  deprecated: prose,
  example: prose,

  integer: flag,
  minimum: constraint,
  maximum: constraint,
  exclusiveMinimum: constraint,
  exclusiveMaximum: constraint,
  multipleOf: constraint,
  minLength: constraint,
  maxLength: constraint,
  pattern: constraint,
  format: constraint,
  minItems: constraint,
  maxItems: constraint,
  uniqueItems: flag,
  defaultValue: { takes: "text", on: ["value"], shared: true },
  default: { takes: "text", on: ["value"], shared: true },
  hidden: flag,
  header: constraint,
  complete: constraint,
} as const satisfies Record<string, TagRule>;

export type TagName = keyof typeof tagRules;

export function ruleOf(name: string): TagRule | undefined {
  return Object.hasOwn(tagRules, name) ? tagRules[name as TagName] : undefined;
}

interface Tagged {
  readonly tags: readonly Tag[];
}

/** The last of its name, which is the one that holds. */
export function tagOf({ tags }: Tagged, name: TagName): Tag | undefined {
  return tags.findLast((tag) => tag.name === name);
}

export function tagsOf({ tags }: Tagged, name: TagName): Tag[] {
  return tags.filter((tag) => tag.name === name);
}

/** The words of every tag of this name, each once. */
export function wordsOf(tagged: Tagged, name: TagName): string[] {
  return [...new Set(tagsOf(tagged, name).flatMap(wordsIn))];
}

export function wordsIn({ value }: Tag): string[] {
  return value.split(/[\s,`]+/).filter(Boolean);
}

/** The tags of JSDoc, TSDoc and well-known tools, which are never typing mistakes for ours. */
export const foreignTags: ReadonlySet<string> = new Set(
  `abstract access alias alpha arg argument async augments author beta borrows callback category
  class classdesc const constant constructor constructs copyright decorator defaultvalue desc emits
  enum event eventProperty examples exception experimental exports extends external file
  fileoverview fires func function generator global group hideconstructor host ignore implements
  import inheritDoc inheritdoc inner instance interface internal jsx kind label lends license link
  lint listens member memberof method mixes mixin module namespace note nullable overload override
  overview package packageDocumentation private privateRemarks prop property protected
  public readonly requires return satisfies sealed see since source static summary tag tags
  template this todo tutorial type typedef typeParam var variation version virtual yield
  yields`.split(/\s+/),
);

const synonyms: ReadonlyMap<string, TagName> = new Map([
  ["confirmation", "confirm"],
  ["hide", "hidden"],
  ["int", "integer"],
  ["max", "maximum"],
  ["min", "minimum"],
  ["regex", "pattern"],
]);

/** Whether this is, or may be meant as, a tag that only mcpgen reads and that no value takes. */
export function isDeclarationTag(name: string): boolean {
  const rule = ruleOf(intendedTag(name) ?? name);
  return rule !== undefined && !rule.shared && !rule.on.includes("value");
}

const intentions = new Map<string, TagName | undefined>();

/** The tag of ours that an unknown one was probably meant to be. */
export function intendedTag(name: string): TagName | undefined {
  return intentions.getOrInsertComputed(name, nearestTag);
}

function nearestTag(name: string): TagName | undefined {
  if (ruleOf(name) || foreignTags.has(name)) return undefined;
  const written = name.toLowerCase().replaceAll(/[-_ ]/g, "");
  const names = (Object.keys(tagRules) as TagName[]).filter(
    (tag) => Math.abs(tag.length - written.length) <= 2,
  );
  const within = (edits: number, shortest: number): TagName | undefined =>
    names.find((tag) => tag.length >= shortest && distance(written, tag.toLowerCase()) <= edits);
  return synonyms.get(written) ?? within(0, 0) ?? within(1, 0) ?? within(2, 7);
}

/** A bare `@format` is Prettier's. */
export function isPragma({ name, value }: Tag): boolean {
  return name === "format" && value === "";
}
