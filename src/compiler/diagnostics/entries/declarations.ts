import type { CatalogEntry } from "../diagnostic.ts";

export const declarationEntries = {} as const satisfies Record<string, CatalogEntry>;
