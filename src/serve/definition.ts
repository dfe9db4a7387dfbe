import { generatedFormat } from "../runtime/codecs/format.ts";
import { StartupError } from "../runtime/errors.ts";
import type { Operations } from "../runtime/operations.ts";
import type { Recipe } from "../runtime/wiring/recipes.ts";
import type { ServerOptions } from "./settings/options.ts";
import { threadMark } from "./workers/mark.ts";

/** What a generated `server.ts` says of its server. */
export interface Definition<Groups extends Operations = Operations> {
  readonly format: number;
  /** The path of that file: package.json is found from it, and worker threads import it. */
  readonly origin: string;
  /** Stands in for package.json in a bundle. */
  readonly package?: { readonly name?: string; readonly version?: string };
  readonly name?: string;
  readonly instructions?: string;
  readonly options?: Recipe<ServerOptions>;
  /** One for each service file. */
  readonly operations: readonly Recipe<Groups>[];
}

type GroupOf<Each> = Each extends Recipe<infer Group extends Operations> ? Group : never;

export function defineServer<const Recipes extends readonly Recipe<Operations>[]>(
  definition: Omit<Definition, "operations"> & { readonly operations: Recipes },
): Definition<GroupOf<Recipes[number]>> {
  checkFormat(definition.format);
  // A worker thread's script is the generated file itself, so that it works in a bundle too.
  if (process.argv.at(-1) === threadMark(definition.origin)) {
    void import("./workers/thread.ts").then(({ serveCalls }) => serveCalls(definition));
  }
  return definition as Definition as Definition<GroupOf<Recipes[number]>>;
}

/** The tools of all service files, by name. */
export type ToolsOf<Groups> = (
  Groups extends { readonly tools: infer Tools } ? (tools: Tools) => void : never
) extends (tools: infer All) => void
  ? All
  : never;

export function checkFormat(format: number): void {
  if (format === generatedFormat) return;
  throw new StartupError(
    `The generated files have format ${format}, and this mcpgen reads format ${generatedFormat}. Run \`mcpgen build\`.`,
  );
}
