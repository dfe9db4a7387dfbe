import { plainArguments } from "./arguments/plain.ts";
import { CliError } from "./error.ts";
import { flush } from "./output.ts";
import { registry } from "./registry.ts";

async function run(argv: readonly string[]): Promise<number | void> {
  const [name = "", ...rest] = argv;
  const entry = registry.get(name);
  if (!entry) return (await import("./arguments/parse.ts")).explain(argv);

  const { default: command } = await entry.load();
  const args =
    plainArguments(command, rest) ??
    (await (await import("./arguments/parse.ts")).parse(name, entry.summary, command, rest));
  if (typeof args["cwd"] === "string") enter(args["cwd"]);
  return command.run(args as never);
}

function enter(folder: string): void {
  try {
    process.chdir(folder);
  } catch {
    throw new CliError(`--cwd: there is no folder ${folder}.`);
  }
}

export async function main(argv: readonly string[]): Promise<never> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => {});
  const status = await run(argv).catch(async (error: unknown) => {
    (await import("./reporting/errors.ts")).reportError(error);
    return 1;
  });
  await flush();
  // The user's code may have left a timer or a socket open.
  process.exit(status ?? undefined);
}
