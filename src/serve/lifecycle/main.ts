import { messageOf, stackOf } from "../../runtime/errors.ts";
import { checkFormat } from "../definition.ts";
import { parseFlags, usage } from "../settings/flags.ts";
import { guardStdout } from "../stdio/guard.ts";
import { exit } from "./process.ts";

export interface Main {
  readonly format: number;
  /** Imports the user's code, which must not happen before stdout is guarded. */
  readonly load: () => Promise<{ createServer(): Promise<{ run(): Promise<void> }> }>;
}

/** The body of a generated `main.ts`. */
export function serveMain(main: Main): void {
  void serve(main).catch((error: unknown) => {
    const isExplained = error instanceof Error && error.name === "StartupError";
    const reason = isExplained ? messageOf(error) : stackOf(error);
    process.stderr.write(`The server cannot start.\n${reason}\n`);
    process.exitCode = 1;
    exit();
  });
}

async function serve({ format, load }: Main): Promise<void> {
  checkFormat(format);
  // A bad flag or --help needs none of the user's code or variables.
  if (parseFlags(process.argv.slice(2)).help) return void process.stdout.write(usage());
  guardStdout();
  const server = await (await load()).createServer();
  await server.run();
  exit();
}
