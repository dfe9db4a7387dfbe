// Finds what keeps Node from running the user's sources as they are.
import { relativePath } from "../../model/paths.ts";
import type { Export } from "../../model/wiring.ts";
import type { Reading } from "../reading.ts";
import { followAlias, hasModifier, isOwn } from "../symbols.ts";
import { ts } from "../typescript.ts";

const remedies = {
  enum: "Replace the enum with a union of literals",
  namespace: "Replace the namespace with a module",
  parameterProperty: "Declare the constructor's parameter property as a field",
  decorator: "Remove the decorator or `accessor`",
  assertion: "Write the type assertion with `as`",
  commonjs: "Use import and export, in an ES module",
  jsx: "Move the code out of the .tsx file",
  extension: "End the import in .ts",
  extensionless: "End the import in the file's extension",
  alias: "Replace the `paths` alias with a relative import",
  json: 'Add `with { type: "json" }` to the import',
  type: "Mark the import or export of a type with `type`",
} as const;

interface Obstacle {
  readonly kind: keyof typeof remedies;
  readonly node: ts.Node;
}

/** What one file's syntax says, which holds for as long as the file is not parsed again. */
interface Survey {
  readonly obstacles: Obstacle[];
  readonly specifiers: ts.StringLiteralLike[];
  /** Imports and exports by name that are not marked `type`. */
  readonly bindings: ts.Identifier[];
  readonly valueNames: Set<string>;
}

const surveys = new WeakMap<ts.SourceFile, Survey>();

export function describeObstacle({ kind, node }: Obstacle, root: string): string {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  return `${remedies[kind]} (${relativePath(root, file.fileName)}:${line + 1}).`;
}

/** The first obstacle of each kind, in these files and all of the project's that they load. */
export function findObstacles(reading: Reading, imports: readonly Export[]): Obstacle[] {
  const { program, checker } = reading;
  const first = new Map<Obstacle["kind"], Obstacle>();
  const note = (obstacle: Obstacle): unknown => first.getOrInsert(obstacle.kind, obstacle);
  const files = new Set(imports.flatMap(({ file }) => program.getSourceFile(file) ?? []));
  for (const file of files) {
    const { obstacles, specifiers, bindings, valueNames } = surveys.getOrInsertComputed(
      file,
      survey,
    );
    obstacles.forEach(note);
    for (const node of specifiers) {
      const loaded = checker.getSymbolAtLocation(node)?.declarations?.find(ts.isSourceFile);
      const own = loaded && runsFromSource(reading, loaded) ? loaded : undefined;
      const kind = importObstacle(node, own, reading.project.tsconfig.options);
      if (kind) note({ kind, node });
      if (own) files.add(own);
    }
    for (const node of bindings.filter(({ text }) => !valueNames.has(text))) {
      const alias = checker.getSymbolAtLocation(node);
      const symbol = alias && followAlias(checker, alias);
      if (!symbol || checker.isUnknownSymbol(symbol)) reading.doubt();
      else if (!(symbol.flags & ts.SymbolFlags.Value)) note({ kind: "type", node });
    }
  }
  return [...first.values()];
}

/** Of a workspace's package we read the sources, but Node runs its build. */
function runsFromSource(reading: Reading, file: ts.SourceFile): boolean {
  const { program, project } = reading;
  const isBuilt =
    program.isSourceFileFromExternalLibrary(file) && project.workspaces.optionsOf(file.fileName);
  return isOwn(reading, file) && !file.isDeclarationFile && !isBuilt;
}

function importObstacle(
  { text, parent }: ts.StringLiteralLike,
  own: ts.SourceFile | undefined,
  { paths = {} }: ts.CompilerOptions,
): Obstacle["kind"] | undefined {
  if (!text.startsWith(".")) {
    const matches = (pattern: string): boolean =>
      pattern.includes("*") ? text.startsWith(pattern.replace(/\*.*/, "")) : text === pattern;
    if (own && Object.keys(paths).some(matches)) return "alias";
  } else if (!/\.([cm]?[jt]sx?|json)$/.test(text)) {
    return "extensionless";
  } else if (own && own.fileName.at(-2) !== text.at(-2)) {
    return "extension";
  }
  const isBareJson = text.endsWith(".json") && ts.isImportDeclaration(parent) && !parent.attributes;
  return isBareJson ? "json" : undefined;
}

function survey(file: ts.SourceFile): Survey {
  const found: Survey = { obstacles: [], specifiers: [], bindings: [], valueNames: new Set() };
  const visit = (node: ts.Node): void => {
    const isType = ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
    const isImplements =
      ts.isHeritageClause(node) && node.token === ts.SyntaxKind.ImplementsKeyword;
    if (isType || isImplements || isErased(node)) return;
    const kind = syntaxObstacle(node);
    if (kind) found.obstacles.push({ kind, node });
    const specifier = specifierOf(node);
    if (specifier && ts.isStringLiteralLike(specifier)) found.specifiers.push(specifier);
    if (ts.isImportSpecifier(node) || ts.isExportSpecifier(node)) {
      if (ts.isIdentifier(node.name)) found.bindings.push(node.name);
    } else if (ts.isIdentifier(node)) {
      found.valueNames.add(node.text);
    } else {
      ts.forEachChild(node, visit);
    }
  };
  if (!file.fileName.endsWith(".json")) visit(file);
  return found;
}

function isErased(node: ts.Node): boolean {
  if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return true;
  if (ts.isImportDeclaration(node))
    return node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
  if (ts.isEnumDeclaration(node)) return hasModifier(node, ts.ModifierFlags.Ambient);
  if (!ts.isModuleDeclaration(node)) return "isTypeOnly" in node && node.isTypeOnly === true;
  const holdsOnlyTypes =
    node.body && ts.isModuleBlock(node.body) && node.body.statements.every(isErased);
  return holdsOnlyTypes || hasModifier(node, ts.ModifierFlags.Ambient);
}

function specifierOf(node: ts.Node): ts.Expression | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  const isImport =
    ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
  return isImport ? node.arguments[0] : undefined;
}

function syntaxObstacle(node: ts.Node): Obstacle["kind"] | undefined {
  if (ts.isEnumDeclaration(node)) return "enum";
  if (ts.isModuleDeclaration(node)) return "namespace";
  if (ts.isParameterPropertyDeclaration(node, node.parent)) return "parameterProperty";
  if (ts.isDecorator(node) || node.kind === ts.SyntaxKind.AccessorKeyword) return "decorator";
  if (ts.isTypeAssertionExpression(node)) return "assertion";
  if (ts.isImportEqualsDeclaration(node) || (ts.isExportAssignment(node) && node.isExportEquals))
    return "commonjs";
  if (!ts.isSourceFile(node)) return undefined;
  if (node.fileName.endsWith(".tsx")) return "jsx";
  return node.fileName.endsWith(".cts") ? "commonjs" : undefined;
}
