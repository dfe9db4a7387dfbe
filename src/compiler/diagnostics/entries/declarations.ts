import type { CatalogEntry } from "../diagnostic.ts";

export const declarationEntries = {
  "unknown-tag": {
    message: "@{{name}} is not a tag, but it is close to @{{intended}}.",
    remedy: "Write @{{intended}}, or put the word in backticks if it is not meant as a tag.",
  },
} as const satisfies Record<string, CatalogEntry>;
