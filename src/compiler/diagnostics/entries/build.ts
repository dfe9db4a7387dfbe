import type { CatalogEntry } from "../diagnostic.ts";

export const buildEntries = {} as const satisfies Record<string, CatalogEntry>;
