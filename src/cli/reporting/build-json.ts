import type { Outcome } from "../../build/result.ts";
import { positionOf } from "../../compiler/diagnostics/render.ts";
import { shortPath } from "../output.ts";

/** What `mcpgen build --json` prints, beside `ok`. */
export function buildJson({ servers, changes, diagnostics, sources }: Outcome) {
  return {
    servers: servers.map(({ id, config, main, counts, obstacles }) => ({
      name: id,
      out: shortPath(config.out),
      main: main ? shortPath(main) : null,
      tools: counts.tool,
      resources: counts.resource,
      prompts: counts.prompt,
      obstacles,
    })),
    changes: changes.map(({ kind, path }) => ({ kind, path: shortPath(path) })),
    diagnostics: diagnostics.map(({ span, ...diagnostic }) => ({
      ...diagnostic,
      ...(span && {
        file: shortPath(span.file),
        ...positionOf(sources.get(span.file) ?? "", span.start),
      }),
    })),
  };
}
