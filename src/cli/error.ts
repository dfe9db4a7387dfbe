/** A problem that the user can fix. It is printed with no stack, and the exit status is 1. */
export class CliError extends Error {
  override name = "CliError";
}
