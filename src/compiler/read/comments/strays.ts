// Reports each of our tags that nothing has claimed, with the reason why.
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Span } from "../../model/span.ts";
import { intendedTag, isDeclarationTag, type Tag, tagOf } from "../../model/tags.ts";
import type { Reading } from "../reading.ts";
import { hasModifier, writtenNameOf } from "../symbols.ts";
import { ts } from "../typescript.ts";
import { type Claims, placesOf } from "./claims.ts";
import { commented, docCommentsOf, readDocs } from "./docs.ts";
import { parseComment } from "./parse.ts";

const exposing = new Set(["tool", "resource", "prompt", "provide"]);

/** Checked even in a file that serves nothing. There, our other tags may be another tool's. */
const protecting = new Set(["scope", "confirm", "rateLimit"]);

const commentLists = new WeakMap<ts.SourceFile, readonly Span[]>();

/** Of a file that no server includes, only the declarations that are used are looked at. */
export function reportStrays(
  reading: Reading,
  claims: Claims,
  included: readonly ts.SourceFile[],
): void {
  const whole = new Set(included);
  const parts = claims.declarations.values().filter((node) => !whole.has(node.getSourceFile()));
  for (const node of [...whole, ...parts]) reportStraysIn(reading, claims, node);
}

function reportStraysIn(reading: Reading, claims: Claims, node: ts.Node): void {
  const file = node.getSourceFile();
  const claimed = claims.files.get(file);
  const matters = ({ name }: Tag): boolean =>
    isDeclarationTag(name) &&
    (claimed !== undefined || exposing.has(intendedTag(name) ?? name) || protecting.has(name));
  let owners: Map<number, ts.Node> | undefined;

  for (const comment of commentLists.getOrInsertComputed(file, commentsIn)) {
    if (comment.start < node.pos || comment.end > node.end || claimed?.has(comment.start)) continue;
    const text = file.text.slice(comment.start, comment.end);
    if (!text.includes("@")) continue;
    const isDoc = text.startsWith("/**");
    const tags = parseComment(file.text, comment).tags.filter(
      (tag) => matters(tag) && (isDoc || isMeant(file.text.slice(comment.start, tag.span.start))),
    );
    // One cause, one error: the tags beside an exposing one fall with it.
    const tag = tags.find(({ name }) => exposing.has(intendedTag(name) ?? name)) ?? tags[0];
    if (!tag) continue;
    if (isDoc) {
      owners ??= commentOwners(file);
      const diagnostic = explain(tag, owners.get(comment.start));
      if (diagnostic) reading.report(diagnostic);
    } else if (claimed || !intendedTag(tag.name)) {
      reading.report(diagnose("plain-comment", tag.span, { name: tag.name }));
    }
  }
}

/** A plain comment may also talk about a tag, or hold code that was commented out. */
function isMeant(before: string): boolean {
  const isCommentedOut = /^\/\/\s*\/?\*|^\/\*[^]*\/\*\*/.test(before);
  return !isCommentedOut && /(^\/[/*]+|\n[\s*]*|[.!?])\s*$/.test(before);
}

function explain(tag: Tag, owner: ts.Node | undefined): Diagnostic | undefined {
  const { name, span } = tag;
  const intended = intendedTag(name);
  if (intended) return diagnose("unknown-tag", span, { name, intended });
  if (!owner) return diagnose("detached-comment", span, { name });
  if (name === "env" && ts.isParameter(owner) && isConstructing(owner.parent)) return undefined;
  if (!exposing.has(name)) return diagnose("misplaced-tag", span, { name, places: placesOf(name) });
  const reason = name === "provide" ? whyNoProvider(owner) : whyUnserved(owner);
  return diagnose("unservable", span, { name, reason });
}

/** A class that nothing needs yet may still have `@env` parameters. */
function isConstructing(node: ts.Node): boolean {
  return ts.isConstructorDeclaration(node) || tagOf(readDocs(node), "provide") !== undefined;
}

function whyNoProvider(node: ts.Node): string {
  const isFunction = ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node);
  return isFunction ? "the function is not exported from its file" : "this is not a function";
}

function whyUnserved(node: ts.Node): string {
  if (ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node)) {
    return "the function is not exported from the top level of its file";
  }
  const { parent } = node;
  if (!ts.isClassElement(node) || !ts.isClassLike(parent) || ts.isConstructorDeclaration(node)) {
    return "this is neither a method of a class nor a function";
  }
  if (hasModifier(node, ts.ModifierFlags.Static)) return "the method is static";
  if (node.name && ts.isPrivateIdentifier(node.name)) return "the method is private";
  if (writtenNameOf(node) === undefined) return "the method's name is computed";
  const noHeir = "and no exported, concrete class extends it";
  if (hasModifier(parent, ts.ModifierFlags.Abstract)) return `its class is abstract, ${noHeir}`;
  if (parent.typeParameters) return `its class has type parameters, ${noHeir}`;
  return "its class is not exported";
}

/** Every comment of a file. Only the parser can tell which slashes are inside a literal. */
function commentsIn(file: ts.SourceFile): Span[] {
  const comments: Span[] = [];
  let position = 0;
  const scanTo = (end: number): void => {
    for (const { 0: text, index } of file.text
      .slice(position, end)
      .matchAll(/\/\*[^]*?\*\/|\/\/.*/g)) {
      const start = position + index;
      comments.push({ file: file.fileName, start, end: start + text.length });
    }
  };
  const visit = (node: ts.Node): void => {
    if (!ts.isLiteralExpression(node) && !ts.isTemplateLiteralToken(node) && !ts.isJsxText(node)) {
      ts.forEachChild(node, visit);
      return;
    }
    scanTo(node.getStart(file));
    position = node.end;
  };
  visit(file);
  scanTo(file.text.length);
  return comments;
}

/** The declaration that each doc comment belongs to, by the comment's start. */
function commentOwners(file: ts.SourceFile): Map<number, ts.Node> {
  const owners = new Map<number, ts.Node>();
  const visit = (node: ts.Node): void => {
    const isNamed =
      ("name" in node || ts.isClassElement(node)) && !ts.isPropertyAccessExpression(node);
    for (const { start } of isNamed ? docCommentsOf(commented(node)) : []) owners.set(start, node);
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(file, visit);
  return owners;
}
