import { diagnose } from "../../diagnostics/catalog.ts";
import { tagsOf } from "../../model/tags.ts";
import { type Docs, readDocs, type Tag } from "../comments/docs.ts";
import type { Reading } from "../reading.ts";
import { hasModifier, isOwnFile, writtenNameOf } from "../symbols.ts";
import type { FieldDescription, ParameterSource } from "../types/reader.ts";
import { ts } from "../typescript.ts";
import { inheritDocs, instanceTypeOf } from "./inheritance.ts";

/** A method or function with the one signature through which it is called. */
export interface Callable {
  readonly signature: ts.Signature;
  readonly declaration: ts.SignatureDeclaration;
}

export interface Parameter extends ParameterSource {
  /** It is destructured, and no `@param` gives it a name. */
  readonly anonymous: boolean;
  readonly optional: boolean;
}

/** How to call a function, or a member as `owner` has it. Where that cannot be, the reason. */
export function callableOf(
  { checker }: Reading,
  node: ts.Declaration,
  owner: ts.ClassLikeDeclaration | undefined,
): Callable | string {
  if (hasModifier(node, ts.ModifierFlags.Private)) return "the method is private";
  if (hasModifier(node, ts.ModifierFlags.Protected)) return "the method is protected";
  if (ts.isAccessor(node)) return "this is an accessor, not a method";
  const property = owner && instanceTypeOf(checker, owner).getProperty(writtenNameOf(node) ?? "");
  if (property && property.flags & ts.SymbolFlags.Optional) return "the method is optional";
  const type = property
    ? checker.getTypeOfSymbol(property)
    : checker.getTypeAtLocation(ts.isExportAssignment(node) ? node.expression : node);
  // A mixin's intersection has the signatures of all its parts, of which the first is called.
  const nearest = property && type.isIntersection() ? (type.types[0] ?? type) : type;
  const [signature, overload] = nearest.getCallSignatures();
  const declaration = signature?.declaration;
  if (!declaration || ts.isJSDocSignature(declaration)) return "this is not a function";
  if (overload) return "it has overloads";
  if ("asteriskToken" in declaration && declaration.asteriskToken) return "it is a generator";
  if (ts.hasRestParameter(declaration)) return "it has a rest parameter";
  if (!owner && signature.thisParameter) return "it needs a `this`";
  return { signature, declaration };
}

/** @param overridden - The declarations that this one overrides, nearest first. */
export function parametersOf(
  reading: Reading,
  signature: ts.Signature,
  described: ts.Declaration | undefined,
  overridden: readonly ts.Declaration[] = [],
): Parameter[] {
  const { checker } = reading;
  const layers = [
    { docs: described && readDocs(described), nodes: nodesOf(signature) },
    ...overridden.map((node) => {
      const [base] = checker.getTypeAtLocation(node).getCallSignatures();
      return { docs: readDocs(node), nodes: base ? nodesOf(base) : [] };
    }),
  ].map(({ docs, nodes }) => ({ nodes, notes: matchParamTags(reading, docs, nodes) }));

  return nodesOf(signature).map((declaration, index) => {
    const notes = layers.flatMap((layer) => layer.notes[index] ?? []);
    const comments = layers.flatMap(({ nodes }) => (nodes[index] ? [readDocs(nodes[index])] : []));
    const name = notes.find((note) => note.name !== undefined)?.name;
    const symbol = signature.parameters[index];
    const type = symbol ? checker.getTypeOfSymbol(symbol) : checker.getAnyType();
    return {
      name: name ?? "options",
      anonymous: name === undefined,
      optional: Boolean(
        declaration.questionToken ?? declaration.initializer ?? declaration.dotDotDotToken,
      ),
      declaration,
      type,
      docs: comments.reduceRight(inheritDocs),
      description: notes.find((note) => note.description)?.description,
      fields: notes.toReversed().flatMap((note) => note.fields),
    };
  });
}

function nodesOf(signature: ts.Signature): ts.ParameterDeclaration[] {
  return signature.parameters.flatMap(
    ({ declarations }) => declarations?.find(ts.isParameter) ?? [],
  );
}

interface Notes {
  name: string | undefined;
  description?: string;
  readonly fields: FieldDescription[];
}

/** Sorts `@param` tags to their parameters. A destructured one takes the first name left over. */
function matchParamTags(
  reading: Reading,
  docs: Docs | undefined,
  nodes: readonly ts.ParameterDeclaration[],
): Notes[] {
  const notes = nodes.map((node): Notes => ({ name: writtenNameOf(node), fields: [] }));
  const binds = ({ name }: ts.ParameterDeclaration, field: string): boolean =>
    ts.isObjectBindingPattern(name) &&
    name.elements.some((element) => (element.propertyName ?? element.name).getText() === field);

  for (const tag of docs ? tagsOf(docs, "param") : []) {
    const { path, description } = splitParamTag(tag);
    const [root = "", ...inner] = path;
    const named = notes.find(({ name }) => name === root);
    const destructuring = named ? undefined : notes[nodes.findIndex((node) => binds(node, root))];
    const target = named ?? destructuring ?? notes.find(({ name }) => name === undefined);
    if (!target) {
      const names = notes.map(({ name }) => name).join(", ") || "none";
      if (root === "this" || !isOwnFile(reading, tag.span.file)) continue;
      reading.report(diagnose("unknown-param", tag.span, { name: root, names }));
      continue;
    }
    if (!destructuring) target.name = root;
    const field = destructuring ? path : inner;
    if (field.length === 0) target.description = description;
    else target.fields.push({ path: field, description, span: tag.span });
  }
  return notes;
}

/** Reads TSDoc's `name - text`, and JSDoc's `{Type} [name=default] text`. */
function splitParamTag({ value }: Tag): { path: string[]; description: string } {
  const parts =
    /^(?:\{(?!@)(?:[^{}]|\{[^{}]*\})*\}\s*)?(?:\[([^\]=]*)\S*|([^\s:]*):?)\s*(?:[-–—]\s)?([^]*)/;
  const [, optional, name = optional ?? "", description = ""] = parts.exec(value) ?? [];
  return { path: name.replaceAll(/\[\]|`/g, "").split("."), description: description.trim() };
}
