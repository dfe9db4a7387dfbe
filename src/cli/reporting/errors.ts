import { inspect } from "node:util";
import { BuildError, type Problems } from "../../build/problems.ts";
import { renderDiagnostics } from "../../compiler/diagnostics/render.ts";
import { hasColor, note, paint } from "../output.ts";

/** Diagnostics as text, each under its code frame. */
export function renderProblems({ diagnostics, sources }: Problems, color = false): string {
  return renderDiagnostics(diagnostics, { root: process.cwd(), sources, color }).trimEnd();
}

export function reportProblems(problems: Problems): void {
  if (problems.diagnostics.length > 0) note(renderProblems(problems, hasColor(process.stderr)));
}

function explainsItself(error: unknown): error is Error {
  if (!(error instanceof Error)) return false;
  const { name, code, syscall } = error as NodeJS.ErrnoException;
  // By name, since the project may hold another copy of mcpgen.
  const isOurs = name === "CliError" || name === "StartupError";
  return isOurs || syscall !== undefined || String(code).endsWith("MODULE_NOT_FOUND");
}

/** Only an error that nobody foresaw, such as one thrown by the user's code, shows its stack. */
export function reportError(error: unknown): void {
  if (error instanceof BuildError) return reportProblems(error.problems);
  const text = explainsItself(error) ? error.message : inspect(error);
  note(`${paint("red", "error", process.stderr)}: ${text}`);
  if (/^The environment variable .* is not set\.$/m.test(text)) {
    note("Put a line NAME=value in the project's .env file.");
  }
}
