import { join } from "node:path";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import { readText, statOf, withoutBom } from "./disk.ts";
import { BuildError } from "./problems.ts";

const loaded = new Set<string>();

export function envFileOf(root: string): string {
  return join(root, ".env");
}

/** Node's parser takes any text, so a file that it would misread is refused. */
export function readEnvFile(path: string): NodeJS.Dict<string> {
  // A folder of that name is a Python environment.
  const text = statOf(path)?.isDirectory() ? "" : withoutBom(readText(path) ?? "");
  const fault =
    (text.includes("\0") && "env-encoding") || (/\r[^\r\n]/.test(text) && "env-line-ends");
  if (fault) throw new BuildError([diagnose(fault, undefined, { path })]);

  const { parseEnv } = process.getBuiltinModule("node:util");
  const variables = parseEnv(text);
  // It ends `TOKEN=abc#def` at the `#`, where a shell would not.
  const uncut = parseEnv(text.replaceAll(/(?<=\S)#/g, "_"));
  const name = Object.keys(variables).find((key) => variables[key]?.length !== uncut[key]?.length);
  if (name) throw new BuildError([diagnose("env-cut-value", undefined, { path, name })]);
  return variables;
}

/** A variable that is already set wins. A second call replaces what the first one set. */
export function loadEnvFile(root: string): void {
  const variables = readEnvFile(envFileOf(root));
  for (const name of loaded) delete process.env[name];
  loaded.clear();
  for (const [name, value] of Object.entries(variables)) {
    if (name in process.env) continue;
    process.env[name] = value;
    loaded.add(name);
  }
}
