import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The repository imports itself as "mcpgen"; this condition points that name at src/.
export default defineConfig({
  ssr: { resolve: { conditions: ["mcpgen-source"] } },
  test: {
    include: ["tests/**/*.test.ts"],
    env: {
      NODE_OPTIONS: "--conditions=mcpgen-source",
      NODE_COMPILE_CACHE: `${import.meta.dirname}/node_modules/.cache/node`,
    },
    // Many tests wait on a child process, so one more worker than cores keeps them busy.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
