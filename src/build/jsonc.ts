import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export interface JsoncError {
  readonly offset: number;
  readonly length: number;
  /** Such as "comma expected". */
  readonly problem: string;
}

/** Parses JSON with comments and trailing commas. Later errors mostly follow from the first. */
export function parseJsoncTree(text: string): { tree?: Node | undefined; error?: JsoncError } {
  const errors: ParseError[] = [];
  // A space in place of a BOM keeps every offset.
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  if (!errors[0]) return { tree };
  const { error, offset, length } = errors[0];
  const problem = printParseErrorCode(error)
    .replaceAll(/\B[A-Z]/g, " $&")
    .toLowerCase();
  return { error: { offset, length, problem } };
}
