import yargs, { type Argv, type PositionalOptions } from "yargs";
import { packageVersion } from "../../build/package.ts";
import { type AnyCommand, commonFlags } from "../command.ts";
import { CliError } from "../error.ts";
import { registry } from "../registry.ts";

function parser(argv: readonly string[], helpLine: string): Argv {
  return yargs(argv)
    .scriptName("mcpgen")
    .locale("en")
    .parserConfiguration({ "camel-case-expansion": false, "dot-notation": false })
    .version(false)
    .alias("help", "h")
    .wrap(Math.min(100, process.stdout.columns || 100))
    .strict()
    .fail((message) => {
      throw new CliError(`${message}\nSee \`${helpLine}\`.`);
    });
}

/** For a command line that names no command: prints the help or the version, or refuses it. */
export async function explain(argv: readonly string[]): Promise<void> {
  const cli = parser(argv.length === 0 ? ["--help"] : argv, "mcpgen --help");
  for (const [name, { summary }] of registry) cli.command(name, summary);
  await cli
    .version(packageVersion())
    .usage("mcpgen <command>\n\nCompile TypeScript classes and their TSDoc into an MCP server.")
    .example("mcpgen create my-server", "Start a project")
    .example("mcpgen build --help", "See what a command takes")
    .demandCommand(1, "Name a command.")
    .recommendCommands()
    .parseAsync();
}

/** The arguments of a command. Prints its help and exits, if that is what was asked. */
export async function parse(
  name: string,
  summary: string,
  command: AnyCommand,
  argv: readonly string[],
): Promise<Record<string, unknown>> {
  const positionals = Object.entries(command.positionals ?? {});
  const flags = { ...command.flags, ...commonFlags };
  const words = positionals.map(([key, { demandOption }]) =>
    demandOption ? `<${key}>` : `[${key}]`,
  );
  const args: Record<string, unknown> = await parser([name, ...argv], `mcpgen ${name} --help`)
    .command([name, ...words].join(" "), summary, (cli) => {
      for (const [key, options] of positionals) cli.positional(key, options as PositionalOptions);
      for (const [line, meaning] of command.examples) cli.example(`mcpgen ${line}`, meaning);
      return cli.options(flags);
    })
    .parseAsync();

  for (const [key, options] of Object.entries<object>(flags)) {
    if (Array.isArray(args[key]) && !("array" in options)) {
      throw new CliError(`--${key} was given more than once.`);
    }
  }
  return args;
}
