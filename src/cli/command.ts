import type { InferredOptionTypes, Options } from "yargs";

/** By name. An argument of several words is `dry-run` here and in `run`, as on the command line. */
export type Parameters = Readonly<Record<string, Options>>;

export interface Command<Positionals extends Parameters = {}, Flags extends Parameters = {}> {
  /** In order. One with `demandOption` is required. */
  readonly positionals?: Positionals;
  readonly flags?: Flags;
  /** Each a command line, less `mcpgen`, and what it does. */
  readonly examples: readonly (readonly [line: string, meaning: string])[];
  /** Resolves to the exit status, or to nothing for 0. The process then ends. */
  run(args: InferredOptionTypes<Positionals & Flags>): Promise<number | void>;
}

export function defineCommand<
  const Positionals extends Parameters = {},
  const Flags extends Parameters = {},
>(command: Command<Positionals, Flags>): Command<Positionals, Flags> {
  return command;
}

export type AnyCommand = Omit<Command<Parameters, Parameters>, "run"> & {
  run(args: never): Promise<number | void>;
};

export const jsonFlag = { type: "boolean", describe: "Print JSON" } as const;

export const textFlag = { type: "string", requiresArg: true } as const;

export const serverFlag = { ...textFlag, describe: "Which of the config's servers" } as const;

/** Every command takes these, and `main` acts on them. */
export const commonFlags = {
  cwd: { ...textFlag, describe: "Run as if started in this folder" },
} as const;
