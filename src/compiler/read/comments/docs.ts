// Finds the doc comments of a node, and reads descriptions from them.
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Span } from "../../model/span.ts";
import { intendedTag, type Tag, tagOf, tagsOf } from "../../model/tags.ts";
import { ts } from "../typescript.ts";
import { type Docs, parseComment } from "./parse.ts";

export type { Docs, Tag };

/** Gives the wire name for the target of a `{@link}`, where it has one. */
export type LinkResolver = (target: string) => string | undefined;

export const noDocs: Docs = { summary: "", tags: [] };

const parsed = new WeakMap<ts.Node, Docs>();

export function readDocs(node: ts.Node): Docs {
  return parsed.getOrInsertComputed(node, () => {
    const { text } = node.getSourceFile();
    const all = docCommentsOf(commented(node)).map((span) => parseComment(text, span));
    if (all.length <= 1) return all[0] ?? noDocs;
    const summary = all.findLast((docs) => docs.summary !== "")?.summary ?? "";
    return { summary, tags: all.flatMap((docs) => docs.tags) };
  });
}

/** The node before which a declaration's comment stands. */
export function commented(node: ts.Node): ts.Node {
  if (ts.isSourceFile(node)) return node;
  const { parent } = node;
  const isAssigned = ts.isVariableDeclaration(parent) || ts.isExportAssignment(parent);
  if (ts.isClassExpression(node) && isAssigned) return commented(parent);
  const isFirst = ts.isVariableDeclarationList(parent) && parent.declarations[0] === node;
  return isFirst ? parent.parent : node;
}

/** A value takes every doc comment around it. Anything else takes only the nearest before it. */
export function docCommentsOf(node: ts.Node): Span[] {
  const { text } = node.getSourceFile();
  const spans = commentsOf(node).filter(({ start }) => text.startsWith("/**", start));
  return isValue(node) ? spans : spans.slice(-1);
}

/** The tags that open a plain comment around a node, where they are not read. */
export function plainTagsOf(node: ts.Node): Tag[] {
  const { text } = node.getSourceFile();
  return commentsOf(node)
    .filter(({ start, end }) => /^\/(\/|\*)\s*@/.test(text.slice(start, end)))
    .flatMap((span) => parseComment(text, span).tags);
}

function commentsOf(node: ts.Node): Span[] {
  const { text, fileName } = node.getSourceFile();
  const modifiers = (ts.canHaveModifiers(node) || ts.canHaveDecorators(node)) && node.modifiers;
  const starts = [node.pos, ...(modifiers || []).map((modifier) => modifier.end)];
  const ranges = starts.flatMap((position) => commentsBefore(text, position));
  if (isValue(node)) ranges.push(...endsOf(node, text).flatMap((end) => commentsAfter(text, end)));
  return ranges.map(({ pos, end }) => ({ file: fileName, start: pos, end }));
}

/** Before and after a value's separator. A `;` is part of its node, and a parameter's `,` is not. */
function endsOf(node: ts.Node, text: string): number[] {
  let last = node.end;
  ts.forEachChild(node, (child) => void (last = child.end));
  return [...new Set([last, node.end + Number(text[node.end] === ",")])];
}

function isValue(node: ts.Node): boolean {
  if (ts.isPropertyDeclaration(node)) return !ts.isFunctionLike(node.initializer);
  return ts.isParameter(node) || ts.isPropertySignature(node) || ts.isPropertyAssignment(node);
}

function commentsBefore(text: string, position: number): ts.CommentRange[] {
  const leading = ts.getLeadingCommentRanges(text, position) ?? [];
  const trailsAnother = /[,;}]/.test(text[position - 1] ?? "") && commentsAfter(text, position)[0];
  if (position === 0 || trailsAnother) return leading;
  return [...(ts.getTrailingCommentRanges(text, position) ?? []), ...leading];
}

/** The comments from this position to the end of its line, where no code follows them. */
function commentsAfter(text: string, position: number): ts.CommentRange[] {
  const ranges = ts.getTrailingCommentRanges(text, position) ?? [];
  const lineEnd = /[ \t]*[\r\n,;)}]/y;
  lineEnd.lastIndex = ranges.at(-1)?.end ?? position;
  return lineEnd.test(text) ? ranges : [];
}

export function isHidden(declaration: ts.Node): boolean {
  return tagOf(readDocs(declaration), "hidden") !== undefined;
}

/** An error for each tag that looks like a mistyped one of ours. */
export function nearMisses(docs: Docs): Diagnostic[] {
  return docs.tags.flatMap(({ name, span }) => {
    const intended = intendedTag(name);
    return intended ? [diagnose("unknown-tag", span, { name, intended })] : [];
  });
}

/** The summary, `@description`, `@remarks` and `@deprecated`, as text for a model. */
export function descriptionOf(docs: Docs, link?: LinkResolver): string | undefined {
  const deprecated = tagOf(docs, "deprecated");
  const paragraphs = [
    docs.summary,
    ...[...tagsOf(docs, "description"), ...tagsOf(docs, "remarks")].map((tag) => tag.value),
    deprecated && (deprecated.value ? `Deprecated: ${deprecated.value}` : "Deprecated."),
  ];
  return plainText(paragraphs.filter(Boolean).join("\n\n"), link) || undefined;
}

/** Replaces each `{@link target}` with its wire name, else its label, else the target as written. */
export function plainText(text: string, link?: LinkResolver): string {
  return text
    .replaceAll(/\{@(?:inheritDoc|inheritdoc|label)\b[^}]*\}/g, "")
    .replaceAll(
      /\{@link(?:code|plain)?\s+([^\s|}]+)[\s|]*([^}]*)\}/g,
      (_, target: string, written: string) => {
        const label = written.trim();
        const place = /^\w+:\/\//.test(target) ? target : link?.(target);
        return label && place ? `${label} (${place})` : (place ?? (label || target));
      },
    )
    .trim();
}
