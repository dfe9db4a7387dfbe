#!/usr/bin/env node
import { cacheCompiledCode } from "./serve/lifecycle/compile-cache.ts";

// First, so that it covers all that is imported below. `dev` would fill it with every reload.
if (process.argv[2] !== "dev") cacheCompiledCode();

const { main } = await import("./cli/main.ts");
await main(process.argv.slice(2));
