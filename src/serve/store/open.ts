import type { Core } from "../core.ts";
import { MemoryStore } from "./memory.ts";
import type { Store } from "./store.ts";

export function openStore(_core: Core): Store {
  return new MemoryStore();
}
