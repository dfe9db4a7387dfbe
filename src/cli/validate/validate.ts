import { build } from "../../build/build.ts";
import { loadConfig } from "../../build/config.ts";
import { BuildError } from "../../build/problems.ts";
import { type BuiltServer, readManifest } from "../../build/result.ts";
import type { ProjectConfig } from "../../compiler/model/compilation.ts";
import { CliError } from "../error.ts";
import { count, paint, print, withProgress } from "../output.ts";
import { recordValidation } from "../project/state.ts";
import { typeErrors } from "../project/typecheck.ts";
import { renderProblems } from "../reporting/errors.ts";
import { describeTools, listLocalTools } from "../server/client.ts";
import { stdioCommand } from "../server/own-mcpgen.ts";

interface Step {
  readonly name: "build" | "types" | "server";
  readonly status: "PASS" | "FAIL";
  readonly detail: string;
  /** What the client was told, with every mode and scope on. */
  readonly tools?: readonly string[];
}

export interface Validation {
  readonly status: Step["status"];
  readonly steps: readonly Step[];
}

/** Also records the outcome in the project's state. */
export async function validate(root: string): Promise<Validation> {
  const steps = await Array.fromAsync(runSteps(root));
  const status = steps.every((step) => step.status === "PASS") ? "PASS" : "FAIL";
  recordValidation(root, status);
  return { status, steps };
}

export function printValidation({ steps }: Validation): void {
  for (const { name, status, detail } of steps) {
    const mark = paint(status === "PASS" ? "green" : "red", status);
    print(`${mark} ${name.padEnd(6)} ${detail.replaceAll("\n", "\n  ")}`);
  }
}

async function* runSteps(root: string): AsyncGenerator<Step> {
  try {
    const config = await loadConfig(root);
    const { servers } = await withProgress("Building", () => build(config));
    const tools = servers.reduce((sum, { counts }) => sum + counts.tool, 0);
    yield { name: "build", status: "PASS", detail: count(tools, "tool") };

    const [errors, ...trials] = await withProgress("Type-checking, and starting the server", () =>
      Promise.all([
        typeErrors(config, servers.map(readManifest), { remember: true }),
        ...servers.map((server) => tryServer(config, server)),
      ]),
    );
    const detail = [count(errors.length, "error"), ...errors].join("\n");
    yield { name: "types", status: errors.length > 0 ? "FAIL" : "PASS", detail };
    yield* trials;
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    yield { name: "build", status: "FAIL", detail: `\n${renderProblems(error.problems)}` };
  }
}

async function tryServer(config: ProjectConfig, server: BuiltServer): Promise<Step> {
  const label = config.servers.length > 1 ? `${server.id}: ` : "";
  const everything = ["--modes", "read,write,execute", "--scopes", "*"];
  try {
    const tools = await listLocalTools(
      [...stdioCommand(config, server), ...everything],
      process.env,
    );
    const detail = `${label}a client listed ${describeTools(tools)}`;
    return { name: "server", status: "PASS", detail, tools };
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    return { name: "server", status: "FAIL", detail: `${label}it did not start\n${error.message}` };
  }
}
