#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// First, so that it covers everything that is imported below.
enableCompileCache();

const { main } = await import("./cli/main.ts");
await main(process.argv.slice(2));
