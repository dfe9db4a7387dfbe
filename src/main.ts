// What a generated main.ts imports. It is tiny, so that the runtime itself comes from the cache.
import { cacheCompiledCode } from "./serve/lifecycle/compile-cache.ts";
import type { Main } from "./serve/lifecycle/main.ts";

export function runMain(main: Main): void {
  cacheCompiledCode();
  void import("./runtime.ts").then(({ serveMain }) => serveMain(main));
}
