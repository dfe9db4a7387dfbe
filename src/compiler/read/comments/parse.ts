// Splits the text of one comment into its summary and tags. TypeScript's own parser takes every
// `@` for a tag, even in a pattern, so we do not use it.
import type { Span } from "../../model/span.ts";
import { foreignTags, intendedTag, ruleOf, type Tag } from "../../model/tags.ts";

export interface Docs {
  /** The prose that belongs to no tag. Inline tags such as `{@link}` are still in it. */
  readonly summary: string;
  readonly tags: readonly Tag[];
}

interface Line {
  readonly text: string;
  readonly start: number;
}

/** A tag with all the text up to the next one. The first section is the summary, and has no name. */
interface Section {
  readonly name: string;
  readonly start: number;
  end: number;
  readonly lines: string[];
}

/** A tag starts a word, and is no package name, address or part of a pattern. */
export const tagPattern = /(?<=^|[\s*/.!?]|\P{ASCII})@( ?[A-Za-z][\w-]*)(?![\w/@$\\|+-]|\.\w)/gu;

/** Code spans and inline tags are matched only so that an `@` inside them is passed over. */
const tokens = new RegExp(`(\`+).*?\\1|\\{@[^}]*\\}|(?<![*/])${tagPattern.source}`, "gu");

export function parseComment(source: string, span: Span): Docs {
  const summary: string[] = [];
  const tags: Tag[] = [];
  for (const { name, start, end, lines } of sectionsOf(linesOf(source, span))) {
    if (name === "") {
      summary.push(...lines);
      continue;
    }
    const takes = ruleOf(name)?.takes ?? "text";
    const count = { nothing: 0, line: 1, text: lines.length }[takes];
    const value = (takes === "nothing" ? lines.slice(0, 1) : lines.slice(0, count)).join("\n");
    tags.push({ name, value: unquote(value.trim()), span: { file: span.file, start, end } });
    summary.push(...lines.slice(count));
  }
  return { summary: tidy(summary.join("\n")), tags };
}

function linesOf(source: string, { start, end }: Span): Line[] {
  const comment = source.slice(start, end).replace(/^(\/\*[^]*?)\*+\/$/, "$1");
  const lines = /^(\/\*+ ?|\/\/+ ?|[ \t]*\*+(?![^\s@]) ?|[ \t]*\*(?!\*)|[ \t]*)(.*)$/gm;
  return comment
    .matchAll(lines)
    .filter(({ index }) => !(comment[index] === "\n" && comment[index - 1] === "\r"))
    .map(({ 1: margin = "", 2: text = "", index }) => ({
      text: text.trimEnd(),
      start: start + index + margin.length,
    }))
    .toArray();
}

function sectionsOf(lines: readonly Line[]): Section[] {
  let section: Section = { name: "", start: 0, end: 0, lines: [] };
  const sections = [section];
  const fences = lines.filter(({ text }) => /^\s*(@example\s+)?```[^`]*$/.test(text));
  // A fence that is never closed must not hide the tags after it.
  if (fences.length % 2 === 1) fences.pop();
  let fenced = false;
  for (const line of lines) {
    let from = 0;
    const take = (to: number): void => {
      const text = line.text.slice(from, to).trimEnd();
      if (section.lines.push(text) === 1) section.end = line.start + from + text.length;
    };
    for (const { 0: token, 2: name, index } of fenced ? [] : line.text.matchAll(tokens)) {
      const before = line.text.slice(0, index).trim();
      const afterValue = from > 0 && ruleOf(section.name)?.takes !== "text";
      if (name === undefined || !startsTag(name, before, line.text.slice(index), afterValue))
        continue;
      if (before !== "") take(index);
      section = { name, start: line.start + index, end: 0, lines: [] };
      sections.push(section);
      from = index + token.length;
    }
    take(line.text.length);
    if (fences.includes(line)) fenced = !fenced;
  }
  return sections;
}

/** As in "the @tool methods below". It exposes nothing, so nothing is lost by taking it for prose. */
const mention = /^@(tool|resource|prompt|provide) (?!read|write|execute)[a-z]+([.,]| [a-z])/;

/** Our tags count anywhere. Another `@word` is prose, unless it stands where prose would not. */
function startsTag(name: string, before: string, rest: string, afterValue: boolean): boolean {
  if (name.startsWith(" ")) return before === "" && ruleOf(name.trim()) !== undefined;
  if (before === "") return true;
  const isMidSentence = !afterValue && !/[.?!。]$/.test(before);
  if (ruleOf(name)) return !(isMidSentence && mention.test(rest));
  return !isMidSentence && (foreignTags.has(name) || intendedTag(name) !== undefined);
}

function unquote(value: string): string {
  const [, fence, inside] = /^(`{1,2})(?!`)([^]*)\1$/.exec(value) ?? [];
  return fence && inside !== undefined && !inside.includes(fence) ? inside.trim() : value;
}

function tidy(text: string): string {
  return text.replaceAll(/\n{3,}/g, "\n\n").trim();
}
