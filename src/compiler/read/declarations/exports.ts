import { posix } from "node:path";
import type { Export } from "../../model/wiring.ts";
import type { Reading } from "../reading.ts";
import { followAlias, nameSpanOf, writtenNameOf } from "../symbols.ts";
import { ts } from "../typescript.ts";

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
