import { readFileSync, writeFileSync } from "node:fs";
import type { Era } from "../harness/protocol.ts";
import type { Subjects } from "../harness/load.ts";
import { serverScript } from "../harness/options.ts";
import { searchTools } from "../servers/work.ts";
import { toolsPerClass } from "./search.ts";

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
  legacy: ["tmcp", "SDK 2", "SDK 1", "fastmcp", "bare"],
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

/**
 * tmcp and the bare server with each tool in source of its own, in as many modules as mcpgen's
 * project has classes. No real server can define its tools in a loop, and a start must parse them.
 */
export function writtenOut(tools: number): Subjects {
  const subject = (peer: Peer, template: string) => ({
    args: [serverScript(scripts[peer])],
    env: { BENCH_TOOLS: `${tools}`, BENCH_WRITTEN_OUT: writeOut(template, tools) },
  });
  return { tmcp: subject("tmcp", "tmcp/tool"), bare: subject("bare", "bare-tool") };
}

/** Repeats a module's default export, a function, once for each tool. Gives their index. */
function writeOut(template: string, count: number): string {
  const source = readFileSync(serverScript(template), "utf8");
  const [imports, body = ""] = source.trimEnd().split("export default (name, description) =>");
  const definitions = searchTools(count).map(({ name, description }) =>
    body
      .slice(0, -1)
      .replace(/name,\s+description,/, JSON.stringify({ name, description }).slice(1, -1) + ","),
  );
  const groups = Map.groupBy(definitions, (_, index) => Math.floor(index / toolsPerClass));
  const indexImports = [...groups].map(([group, members]) => {
    const path = serverScript(`${template}-group${group}`);
    writeFileSync(path, `${imports}export default [${members.join(",\n")}];\n`);
    return `import group${group} from ${JSON.stringify(path)};\n`;
  });
  const index = serverScript(`${template}-${count}`);
  const all = [...groups.keys()].map((group) => `...group${group}`);
  writeFileSync(index, `${indexImports.join("")}export default [${all.join(", ")}];\n`);
  return index;
}
