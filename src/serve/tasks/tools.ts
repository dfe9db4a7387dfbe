import type { Source } from "../../runtime/entry.ts";
import { builtIn } from "../built-ins.ts";
import type { Core } from "../core.ts";

export function taskTools(_core: Core): Source {
  return builtIn({});
}

export function startTasks(_core: Core): void {}
