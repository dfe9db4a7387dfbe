// What a server's owner is told of its tools: which are off, and what turns them on.
import { missingScopes } from "../runtime/caller.ts";
import type { Entry } from "../runtime/entry.ts";
import type { ToolInfo } from "../runtime/handle.ts";
import { nameMatcher } from "../runtime/patterns.ts";
import type { Core } from "./core.ts";

export function inventory(core: Core): ToolInfo[] {
  return core.registry.all("tool").map((entry) => {
    const { name, mode, scopes } = entry;
    const { title, description, inputSchema, outputSchema } = entry.operation;
    const reason = whyOff(core, entry, true);
    return {
      name,
      ...(title !== undefined && { title }),
      ...(description !== undefined && { description }),
      mode,
      scopes,
      inputSchema,
      ...(outputSchema && { outputSchema }),
      available: reason === undefined,
      ...(reason !== undefined && { reason }),
    };
  });
}

export function logStart(core: Core, address: string): void {
  const { log, registry, settings } = core;
  // Named keys and tokens bring their own scopes.
  const hasLocalScopes =
    address === "stdio" || [undefined, "none"].includes(settings.auth as string);
  const byReason = Map.groupBy(registry.everything(), (entry) =>
    whyOff(core, entry, hasLocalScopes),
  );
  const tools = byReason.get(undefined)?.filter(({ kind }) => kind === "tool").length ?? 0;
  log.write("info", "serving", { ...core.info, address, modes: settings.modes.join(), tools });
  for (const [reason, entries] of byReason) {
    if (reason) log.write("info", `off: ${reason}`, { names: entries.map(({ name }) => name) });
  }
  const names = registry.all("tool").map(({ name }) => name);
  for (const pattern of settings.tools ?? []) {
    if (!names.some(nameMatcher([pattern]))) log.write("warn", "no tool matches", { pattern });
  }
}

function whyOff(core: Core, entry: Entry, checksScopes: boolean): string | undefined {
  const { registry, policy, settings, localCaller } = core;
  if (!registry.isEnabled(entry)) return "disabled by the server's code";
  if (!policy.isPublished(entry)) return "not matched by --tools (MCPGEN_TOOLS)";
  const missing = checksScopes ? missingScopes(localCaller, entry.scopes) : [];
  const needs = [
    !policy.isModeOn(entry) && `--modes ${[...settings.modes, entry.mode].join()} (MCPGEN_MODES)`,
    missing.length > 0 && `--scopes ${[...settings.scopes, ...missing].join()} (MCPGEN_SCOPES)`,
  ].filter(Boolean);
  return needs.length > 0 ? `needs ${needs.join(" and ")}` : undefined;
}
