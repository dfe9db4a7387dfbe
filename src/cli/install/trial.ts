import { type BuiltServer, readManifest } from "../../build/result.ts";
import { CliError } from "../error.ts";
import { count } from "../output.ts";
import { describeTools, listLocalTools, listRemoteTools } from "../server/client.ts";
import { urlOf } from "./entry.ts";
import type { Entry, Host } from "./hosts.ts";

export interface Trial {
  /** `null` on an error, and where a remote server wants a sign-in first. */
  readonly tools: readonly string[] | null;
  readonly error: string | null;
}

/** Uses the entry as a host would: from the root folder, and without this shell's variables. */
export async function tryEntry(entry: Entry, keyVariable?: string): Promise<Trial> {
  const url = urlOf(entry);
  const { command, args, env } = entry as { command: string; args: string[]; env?: {} };
  try {
    const tools = url
      ? await listRemoteTools(url, keyVariable && process.env[keyVariable])
      : await listLocalTools([command, ...args], env);
    return { tools: tools ?? null, error: null };
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    return { tools: null, error: error.message };
  }
}

/** `server` is absent for a remote one. */
export function describeTrial({ tools, error }: Trial, host: Host, server?: BuiltServer): string[] {
  if (error !== null) {
    const hint = server ? "The host sees .env, but not your shell's variables. " : "";
    return ["But it does not work yet:", error, `${hint}Fix the cause, and run this again.`];
  }
  const found = tools
    ? `It lists ${describeTools(tools)}`
    : "The server wants a sign-in, which the host will ask for, or a key: see --key-env.";
  return [found, ...(server && tools ? describeOff(server, tools) : []), "", `Next: ${host.next}`];
}

function describeOff(server: BuiltServer, listed: readonly string[]): string[] {
  const names = new Set(listed);
  const off = readManifest(server).tools.filter(({ name }) => !names.has(name));
  if (off.length === 0) return [];
  const modes = new Set(["read", ...off.map(({ mode }) => mode)]);
  const scopes = new Set(off.flatMap((tool) => tool.scopes));
  const needs = [`modes ${[...modes].join(",")}`, `scopes ${[...scopes].join(",")}`];
  const wanted = needs.slice(0, scopes.size > 0 ? 2 : 1).join(" and ");
  return [`Off: ${count(off.length, "tool")}, needing ${wanted}. See --modes and --scopes.`];
}
