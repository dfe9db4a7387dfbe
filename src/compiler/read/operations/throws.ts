import { diagnose } from "../../diagnostics/catalog.ts";
import { tagsOf } from "../../model/tags.ts";
import type { Export } from "../../model/wiring.ts";
import type { Tag } from "../comments/docs.ts";
import type { Exposed } from "../declarations/discover.ts";
import { exportOf } from "../declarations/exports.ts";
import { isMcpgenType } from "../declarations/special-types.ts";
import type { Reading } from "../reading.ts";
import { followAlias, isOwn, isOwnFile } from "../symbols.ts";
import { ts } from "../typescript.ts";

/** The classes that `@throws` tags link to. Any other `@throws` is only documentation. */
export function readThrows(reading: Reading, exposed: Exposed): Export[] {
  const classes = tagsOf(exposed, "throws")
    .filter(({ span }) => isOwnFile(reading, span.file))
    .flatMap((tag) =>
      tag.value
        .matchAll(/[\s`|,]*(?:or\s+)?\{@link(?:code|plain)?\s+([^\s|}]+)[^}]*\}/gy)
        .flatMap(([, name = ""]) => errorClass(reading, tag, name))
        .toArray(),
    );
  return [...new Map(classes.map((found) => [`${found.file}#${found.exported}`, found])).values()];
}

function errorClass(reading: Reading, { span }: Tag, name: string): Export[] {
  const { checker, program } = reading;
  const [first = "", ...inner] = name.split(".");
  const meaning = ts.SymbolFlags.Value | ts.SymbolFlags.Alias;
  const symbol = inner.reduce(
    (outer, part) =>
      outer && checker.tryGetMemberInModuleExports(part, followAlias(checker, outer)),
    checker.resolveName(first, program.getSourceFile(span.file), meaning, false),
  );
  const target = symbol && followAlias(checker, symbol);
  const node = target?.valueDeclaration;
  const type = target && checker.getDeclaredTypeOfSymbol(target);
  // Its messages reach the model anyway.
  if (type && isMcpgenType(reading, type, "ToolError")) return [];

  const refuse = (reason: string): [] => {
    reading.report(diagnose("invalid-throws", span, { name, reason }));
    return [];
  };
  if (!node) {
    reading.doubt();
    return refuse("is neither declared nor imported in this file");
  }
  if (!isOwn(reading, node))
    return refuse("is not the project's own, so its messages could hold anything");
  if (!ts.isClassDeclaration(node)) return refuse("is not a class");
  if (!type?.getProperty("message")) {
    reading.doubt();
    return refuse("does not extend Error");
  }
  const source = exportOf(reading, node);
  return source ? [source] : refuse("is not exported from a source file of this package");
}
