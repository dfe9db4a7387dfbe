import { diagnose } from "../../diagnostics/catalog.ts";
import type { Report } from "../../diagnostics/diagnostic.ts";
import { isPragma, ruleOf, type Tag, type TagPlace } from "../../model/tags.ts";
import type { Reading } from "../reading.ts";
import { isOwn } from "../symbols.ts";
import type { ts } from "../typescript.ts";
import { docCommentsOf, nearMisses, readDocs } from "./docs.ts";

const placeNames: Readonly<Record<TagPlace, string>> = {
  tool: "a tool",
  resource: "a resource",
  prompt: "a prompt",
  class: "a class that has tools, resources or prompts",
  provider: "an exported function",
  construction: "a parameter of a constructor or of a @provide function",
  value: "a property, a type alias or a parameter (in a comment of its own)",
};

export function placesOf(tag: string): string {
  const places = ruleOf(tag)?.on.map((place) => placeNames[place]) ?? [];
  return new Intl.ListFormat("en", { type: "disjunction" }).format(places);
}

/** Records which comments were understood, so that a tag in any other is never lost in silence. */
export class Claims {
  /** The start of each claimed comment, by file. */
  readonly files = new Map<ts.SourceFile, Set<number>>();
  /** The classes, methods and constructors that those comments belong to. */
  readonly declarations = new Set<ts.Node>();
  readonly #reading: Reading;
  readonly #report: Report;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#report = reading.report;
  }

  /** Takes a node's comment as that of a `place`, and reports the tags that cannot stand there. */
  claim(node: ts.Node, place: TagPlace): void {
    // The user cannot correct a library's comments, which may be written for other tools.
    if (!isOwn(this.#reading, node)) return;
    this.declarations.add(place === "construction" ? node.parent : node);
    const file = node.getSourceFile();
    const starts = this.files.getOrInsertComputed(file, () => new Set());
    const comments = docCommentsOf(node);
    if (comments.every(({ start }) => starts.has(start))) return;
    for (const { start } of comments) starts.add(start);

    const docs = readDocs(node);
    nearMisses(docs).forEach(this.#report);
    const seen = new Set<string>();
    for (const tag of docs.tags) {
      this.#checkTag(tag, place, seen.has(tag.name));
      seen.add(tag.name);
    }

    const between = file.text.slice(comments.at(-1)?.end, node.getStart(file));
    const tag = docs.tags.find(({ name }) => ruleOf(name) && !ruleOf(name)?.shared);
    if (tag && /[{};]\s*(\*\/)?\s*$/m.test(between)) {
      this.#report(diagnose("detached-comment", tag.span, { name: tag.name }));
    }
  }

  #checkTag(tag: Tag, place: TagPlace, isRepeat: boolean): void {
    const { name, value, span } = tag;
    const rule = ruleOf(name);
    if (!rule || isPragma(tag)) return;
    if (!rule.on.includes(place)) {
      const isValueTag = place === "construction" && rule.on.includes("value");
      // Two kinds in one comment have an error of their own.
      const isKind = rule.on[0] === name && place !== "class" && place !== "construction";
      if (rule.shared || isValueTag || isKind) return;
      this.#report(diagnose("misplaced-tag", span, { name, places: placesOf(name) }));
    } else if (isRepeat && !rule.repeats) {
      this.#report(diagnose("repeated-tag", span, { name }));
    } else if (rule.takes === "nothing" && value !== "") {
      this.#report(
        diagnose("invalid-tag", span, { name, expected: "nothing after it on its line" }),
      );
    }
  }
}
