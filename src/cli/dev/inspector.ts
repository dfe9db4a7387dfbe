// Opens the official MCP Inspector on a server of this machine. npx fetches it on first use.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Settings } from "../../serve/settings/table.ts";
import { temporaryFolder } from "../project/files.ts";

export async function freePort(): Promise<number> {
  await using probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  return (probe.address() as AddressInfo).port;
}

function entryFor({ host, http, tlsCert, apiKey }: Settings): object {
  const hostname = { "0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]" }[host] ?? host;
  return {
    type: "http",
    url: `${tlsCert ? "https" : "http"}://${hostname}:${http}/mcp`,
    ...(apiKey && { headers: { Authorization: `Bearer ${apiKey}` } }),
  };
}

/** Resolves to the Inspector's exit status. It is stopped when this process ends. */
export async function runInspector(settings: Settings): Promise<number> {
  // A file in a private folder keeps the key out of the process list.
  const folder = temporaryFolder();
  const config = { mcpServers: { [settings.name]: entryFor(settings) } };
  writeFileSync(join(folder.path, "servers.json"), JSON.stringify(config));

  // A shell finds npx on Windows too. npx passes no signal on, so it gets a group of its own.
  const isGroup = process.platform !== "win32";
  const inspector = spawn("npx --yes @modelcontextprotocol/inspector@2 --config servers.json", {
    cwd: folder.path,
    shell: true,
    detached: isGroup,
    stdio: ["ignore", 2, 2],
  });
  process.once("exit", () => {
    const { pid, exitCode, signalCode } = inspector;
    if (pid && exitCode === null && signalCode === null) process.kill(isGroup ? -pid : pid);
    folder[Symbol.dispose]();
  });
  // Closing the terminal does not reach another group.
  process.once("SIGHUP", () => process.exit(1));
  const [status] = (await once(inspector, "exit")) as [number | null];
  return status ?? 1;
}
