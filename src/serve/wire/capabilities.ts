import { isTool } from "../../runtime/entry.ts";
import type { Core } from "../core.ts";
import type { Era } from "./plain.ts";

export const tasksExtension = "io.modelcontextprotocol/tasks";

/** What the server tells a client that it can do: only what it has. */
export function capabilitiesOf(core: Core, era: Era): Record<string, object> {
  const entries = core.registry.everything();
  // A server that reloads may gain anything, and a client asks only once.
  const has = (test: (entry: (typeof entries)[number]) => unknown): boolean =>
    core.reloads || entries.some(test);
  const hasTasks = era === "modern" && has((entry) => isTool(entry) && entry.operation.task);
  return {
    ...((has(isTool) || entries.length === 0) && { tools: { listChanged: true } }),
    ...(has(({ kind }) => kind === "resource") && {
      resources: { subscribe: true, listChanged: true },
    }),
    ...(has(({ kind }) => kind === "prompt") && { prompts: { listChanged: true } }),
    ...(has(({ operation }) => "complete" in operation) && { completions: {} }),
    ...(has(({ operation, source }) => operation.usesContext && source.origin) && { logging: {} }),
    ...(hasTasks && { extensions: { [tasksExtension]: {} } }),
  };
}
