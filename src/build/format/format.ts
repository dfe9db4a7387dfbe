import type { Options } from "prettier";
import { formatCode } from "./code.ts";
import { formatJson } from "./json.ts";

/** Gives just what Prettier would. */
export function formatFile(path: string, draft: string, options: Options): Promise<string> {
  return path.endsWith(".json") ? formatJson(draft, options) : formatCode(draft, options);
}
