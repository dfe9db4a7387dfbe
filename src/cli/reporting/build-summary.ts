// What `mcpgen build` says when it is done.
import { packageRoot } from "../../build/package.ts";
import type { Build, BuiltServer } from "../../build/result.ts";
import { isInside } from "../../compiler/model/paths.ts";
import { count, paint, shellWord, shortPath } from "../output.ts";
import { installedPackage } from "../project/packages.ts";

export function describeCounts({ counts }: BuiltServer): string {
  return Object.entries(counts)
    .filter(([noun, amount]) => amount > 0 || noun === "tool")
    .map(([noun, amount]) => count(amount, noun))
    .join(", ");
}

export function describeOutput(server: BuiltServer, changes: Build["changes"]): string {
  const { out } = server.config;
  const changed = changes.filter(({ path }) => isInside(out, path)).length;
  const state = changed === 0 ? "up to date" : `${count(changed, "file")} changed`;
  return `${paint("green", "✓")} ${shortPath(out)}: ${describeCounts(server)} (${state})`;
}

/** Why no command can start this server, if none can. */
export function whyNoStart(server: BuiltServer): string | undefined {
  // A global install is of no use to the generated code.
  if (!installedPackage(server.config.out, "mcpgen")) {
    const command = `npm install ${shellWord(packageRoot)}`;
    return `The server imports mcpgen, which this project lacks. Install it first: ${command}`;
  }
  if (server.main) return undefined;
  const services = server.requiredServices.map((key) => `services.${key}`).join(", ");
  return (
    `There is no main.ts, because mcpgen cannot make ${services}. Wire each with @env or ` +
    `@provide, or pass it to createServer from ${shortPath(server.module)}.`
  );
}

export interface Circumstances {
  /** The config has other servers too. */
  readonly isOneOfSeveral: boolean;
  /** Flags shaped this build, so `mcpgen serve` would make another. */
  readonly hasFlags: boolean;
}

function node(path: string): string {
  return `node ${shellWord(shortPath(path))}`;
}

export function describeStart(server: BuiltServer, circumstances: Circumstances): string {
  const { id, obstacles, compiledMain } = server;
  const refusal = whyNoStart(server);
  if (refusal) return refusal;
  const direct = node(server.main as string);
  if (obstacles.length === 0) return `Start it with: ${paint("bold", direct)}`;

  const { hasFlags, isOneOfSeveral } = circumstances;
  const serve = `npx mcpgen serve${isOneOfSeveral ? ` --server ${shellWord(id)}` : ""}`;
  const start = hasFlags ? "Move the flags to mcpgen.config.json, then start" : "Start";
  return [
    `For \`${direct}\` to work as it is:`,
    ...obstacles.map((obstacle) => `  - ${obstacle}`),
    ...(compiledMain ? [`Once tsc has compiled it: ${node(compiledMain)}`] : []),
    `${start} it with: ${paint("bold", serve)}`,
  ].join("\n");
}
