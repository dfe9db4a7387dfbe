import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** With no times from an earlier run, Vitest goes by size, and would start the longest files last. */
class PackedFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification) => (moduleId.includes("/tests/packed/") ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

/** These share their processes, so that TypeScript is loaded and warmed up once in each. */
const compilerTests = "tests/{docs,{apps,build,cli,compiler,toolkit,types}/*}.test.ts";

// The repository imports itself as "mcpgen"; this condition points that name at src/.
export default defineConfig({
  ssr: { resolve: { conditions: ["mcpgen-source"] } },
  test: {
    projects: [
      {
        extends: true,
        test: { name: "isolated", include: ["tests/**/*.test.ts"], exclude: [compilerTests] },
      },
      {
        extends: true,
        test: {
          name: "shared",
          include: [compilerTests],
          isolate: false,
          setupFiles: "tests/support/fresh-modules.ts",
        },
      },
    ],
    globalSetup: "tests/support/setup.ts",
    env: {
      NODE_OPTIONS: "--conditions=mcpgen-source",
      NODE_COMPILE_CACHE: `${import.meta.dirname}/node_modules/.cache/node`,
    },
    // Many tests wait on a child process, so one more worker than cores keeps them busy.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: PackedFirst },
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
