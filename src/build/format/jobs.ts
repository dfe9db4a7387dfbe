import type { Options } from "prettier";
import { layOutJson } from "./json.ts";

export interface Job {
  readonly path: string;
  readonly draft: string;
  readonly options: Options;
}

/** Jobs that two threads may work through at once. `taken` is a counter in shared memory. */
export interface Queue {
  readonly jobs: readonly Job[];
  readonly taken: Int32Array;
}

/** Prettier's standalone entry loads several times faster than its main one. */
async function runPrettier(text: string, parser: string, options: Options): Promise<string> {
  const [{ format }, ...plugins] = await Promise.all([
    import("prettier/standalone"),
    import("prettier/plugins/babel"),
    import("prettier/plugins/estree"),
  ]);
  return format(text, { ...options, parser, plugins, embeddedLanguageFormatting: "off" });
}

/** JSON must come from `JSON.stringify` with a tab for its indent. */
export async function formatFile(path: string, draft: string, options: Options): Promise<string> {
  if (!path.endsWith(".json")) return runPrettier(draft, "babel-ts", options);
  return layOutJson(draft, options) ?? runPrettier(draft, "json", options);
}

/** Takes jobs until none is left. Gives the texts of those that it took, by path. */
export async function workThrough({ jobs, taken }: Queue): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (let job; (job = jobs[Atomics.add(taken, 0, 1)]);) {
    texts.set(job.path, await formatFile(job.path, job.draft, job.options));
  }
  return texts;
}
