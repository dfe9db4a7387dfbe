import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

/** Starts a server as a host does: in the root folder, with few variables. */
export async function connect({ command = process.execPath, args, env = {} }) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command, args, env, cwd: "/", stderr: "ignore" }),
  );
  onTestFinished(() => client.close());
  return client;
}

export function commitAll(root) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "-m", "Save"]]) {
    execFileSync("git", [...identity, ...args], { cwd: root, stdio: "pipe" });
  }
}

/** When each file below a folder last changed. Links are not followed. */
export function changeTimes(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return changeTimes(path);
    return entry.isFile() ? [`${path} ${statSync(path).mtimeMs}`] : [];
  });
}
