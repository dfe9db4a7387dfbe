// Small questions to the type checker that several readers share.
import { posix } from "node:path";
import { relativePath } from "../model/paths.ts";
import type { Export } from "../model/wiring.ts";
import { spanOf } from "./comments/docs.ts";
import type { Reading } from "./reading.ts";
import { ts } from "./typescript.ts";

export function hasModifier(node: ts.Declaration, flags: ts.ModifierFlags): boolean {
  return (ts.getCombinedModifierFlags(node) & flags) !== 0;
}

export function membersOf(type: ts.Type): readonly ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

export function hasFlags(type: ts.Type, flags: ts.TypeFlags): boolean {
  return (type.flags & flags) !== 0;
}

/** The name of a declaration where it has one, as that is the shortest thing to underline. */
export function nameSpanOf(node: ts.Declaration): Export["span"] {
  return spanOf(ts.getNameOfDeclaration(node) ?? node);
}

export function followAlias(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** The elements' types of an array or a tuple. */
export function elementsOf(checker: ts.TypeChecker, type: ts.Type): readonly ts.Type[] | undefined {
  const isList = checker.isArrayType(type) || checker.isTupleType(type);
  return isList ? checker.getTypeArguments(type as ts.TypeReference).flatMap(membersOf) : undefined;
}

export function awaitedResultOf(checker: ts.TypeChecker, signature: ts.Signature): ts.Type {
  const returned = signature.getReturnType();
  return checker.getAwaitedType(returned) ?? returned;
}

/** Written in this project, or in a workspace beside it. */
export function isOwn(reading: Reading, node: ts.Node): boolean {
  return isOwnFile(reading, node.getSourceFile().fileName);
}

export function isOwnFile({ project }: Reading, path: string): boolean {
  const isInstalled =
    path.includes("/node_modules/") &&
    /(^|\/)node_modules\//.test(relativePath(project.root, path));
  return !isInstalled && !project.packages.isMcpgen(path);
}

/** The names under which a module exports its own values, by their declarations. */
const exportTables = new WeakMap<ts.SourceFile, Map<ts.Node, string>>();

/** How to import a top-level class, function or variable from the file that declares it. */
export function exportOf({ checker, program }: Reading, node: ts.Declaration): Export | undefined {
  const file = node.getSourceFile();
  // A path into another package would load a second copy of it, beside the one that is installed.
  if (file.isDeclarationFile || program.isSourceFileFromExternalLibrary(file)) return undefined;
  const declaration = ts.isClassExpression(node) ? (node.parent as ts.Declaration) : node;
  const exported = exportTables
    .getOrInsertComputed(file, () => exportTable(checker, file))
    .get(declaration);
  if (exported === undefined) return undefined;
  const stem = posix.basename(file.fileName).replace(/\..*/, "");
  const name = writtenNameOf(declaration) ?? stem;
  return {
    file: file.fileName,
    exported,
    name,
    assigned: declaration !== node,
    span: nameSpanOf(declaration),
  };
}

export function writtenNameOf(node: ts.Declaration): string | undefined {
  const name = ts.isExportAssignment(node) ? undefined : ts.getNameOfDeclaration(node);
  return name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? name.text : undefined;
}

function exportTable(checker: ts.TypeChecker, file: ts.SourceFile): Map<ts.Node, string> {
  const table = new Map<ts.Node, string>();
  for (const symbol of checker.getSymbolAtLocation(file)?.exports?.values() ?? []) {
    const isValue = !symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration);
    if (!isValue || symbol.name === "export=") continue;
    for (const declaration of followAlias(checker, symbol).declarations ?? []) {
      const node = ts.isClassExpression(declaration) ? declaration.parent : declaration;
      if (node.getSourceFile() === file) table.getOrInsert(node, symbol.name);
    }
  }
  return table;
}
