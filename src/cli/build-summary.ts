// What `mcpgen build` says when it is done.
import type { Build, BuiltServer } from "../build/result.ts";
import { isWithin } from "../build/disk.ts";
import { count, paint, shellWord, shortPath } from "./output.ts";

const obstaclesShown = 5;

export function describeCounts({ counts }: BuiltServer): string {
  return Object.entries(counts)
    .filter(([noun, amount]) => amount > 0 || noun === "tool")
    .map(([noun, amount]) => count(amount, noun))
    .join(", ");
}

export function describeOutput(server: BuiltServer, changes: Build["changes"]): string {
  const { out } = server.config;
  const changed = changes.filter(({ path }) => isWithin(out, path)).length;
  const state = changed === 0 ? "up to date" : `${count(changed, "file")} changed`;
  return `${paint("green", "✓")} ${shortPath(out)}: ${describeCounts(server)} (${state})`;
}

export function describeNoMain({ module, requiredServices }: BuiltServer): string {
  const services = requiredServices.map((key) => `services.${key}`).join(", ");
  return (
    `There is no main.ts, because mcpgen cannot make ${services}. Wire each with @env or ` +
    `@provide, or pass it to createServer from ${shortPath(module)}.`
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

/** The command that starts a server that has a `main.ts`. */
export function startCommand(server: BuiltServer, main: string, isOneOfSeveral: boolean): string {
  if (server.obstacles.length === 0) return node(main);
  return `npx mcpgen serve${isOneOfSeveral ? ` --server ${shellWord(server.id)}` : ""}`;
}

export function describeStart(server: BuiltServer, circumstances: Circumstances): string {
  const { main, obstacles, compiledMain } = server;
  if (!main) return describeNoMain(server);
  const command = paint("bold", startCommand(server, main, circumstances.isOneOfSeveral));
  if (obstacles.length === 0) return `Start it with: ${command}`;

  const hidden = obstacles.length - obstaclesShown;
  const first = circumstances.hasFlags
    ? "Move the flags to mcpgen.config.json, then start"
    : "Start";
  return [
    `For \`${node(main)}\` to work as it is:`,
    ...obstacles.slice(0, obstaclesShown).map((obstacle) => `  - ${obstacle}`),
    ...(hidden > 0 ? [`  - and ${hidden} more, which --json lists`] : []),
    ...(compiledMain ? [`Once tsc has compiled it: ${node(compiledMain)}`] : []),
    `${first} it with: ${command}`,
  ].join("\n");
}
