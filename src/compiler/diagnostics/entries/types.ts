import type { CatalogEntry } from "../diagnostic.ts";

export const typeEntries = {} as const satisfies Record<string, CatalogEntry>;
