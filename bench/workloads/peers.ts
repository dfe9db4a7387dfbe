import type { Era } from "../harness/protocol.ts";
import type { Subjects } from "../harness/load.ts";
import { serverScript } from "../harness/options.ts";

const scripts = {
  tmcp: "tmcp/main",
  "SDK 2": "sdk/main",
  "SDK 1": "sdk-v1",
  fastmcp: "fastmcp",
  bare: "bare",
};

type Peer = keyof typeof scripts;

/** The peers that speak each era. */
export const speaking: Record<Era, Peer[]> = {
  old: ["tmcp", "SDK 2", "SDK 1", "fastmcp", "bare"],
  modern: ["tmcp", "SDK 2", "bare"],
};

/** @param features - Adds what is in servers/feature-work.ts. Only tmcp and SDK 2 have it. */
export function peers(names: readonly Peer[], tools: number, features = false): Subjects {
  const env = { BENCH_TOOLS: `${tools}`, BENCH_FEATURES: features ? "1" : "" };
  return Object.fromEntries(
    names.map((name) => [name, { args: [serverScript(scripts[name])], env }]),
  );
}

/** tmcp behind the other HTTP adapter that its docs give. */
export function tmcpOnFetchServer(tools: number): Subjects {
  const env = { BENCH_TOOLS: `${tools}`, BENCH_ADAPTER: "node-fetch-server" };
  return { "tmcp on node-fetch-server": { args: [serverScript(scripts.tmcp)], env } };
}
