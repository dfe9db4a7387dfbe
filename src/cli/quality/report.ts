import { escapeMarkdown } from "../reporting/markdown.ts";

export type Status = "PASS" | "WARNING" | "FAIL";

export interface Finding {
  readonly status: Exclude<Status, "PASS">;
  readonly message: string;
  readonly remedy: string;
}

export interface ToolSize {
  readonly server: string;
  readonly name: string;
  readonly bytes: number;
  /** An estimate: each model counts in its own way. */
  readonly tokens: number;
}

export interface QualityReport {
  readonly status: Status;
  readonly checks: readonly {
    readonly name: string;
    readonly status: Status;
    readonly findings: readonly Finding[];
  }[];
  /** Largest first. */
  readonly tools: readonly ToolSize[];
}

export function failure(message: string, remedy: string): Finding {
  return { status: "FAIL", message, remedy };
}

export function warning(message: string, remedy: string): Finding {
  return { status: "WARNING", message, remedy };
}

export function worstOf(items: readonly { readonly status: Status }[]): Status {
  const has = (wanted: Status): boolean => items.some(({ status }) => status === wanted);
  return (["FAIL", "WARNING"] as const).find(has) ?? "PASS";
}

export function renderMarkdown({ status, checks, tools }: QualityReport): string {
  const table = (rows: readonly (readonly (string | number)[])[]): string =>
    rows
      .toSpliced(1, 0, rows[0]?.map(() => "---") ?? [])
      .map((cells) => `| ${cells.map((cell) => escapeMarkdown(String(cell))).join(" | ")} |`)
      .join("\n");
  const details = checks
    .filter(({ findings }) => findings.length > 0)
    .flatMap(({ name, findings }) => [`## ${name}`, findings.map(renderFinding).join("\n")]);
  return [
    `# Quality: ${status}`,
    table([["Check", "Status"], ...checks.map((check) => [check.name, check.status])]),
    ...details,
    "## Size in the model's context",
    table([
      ["Server", "Tool", "Bytes", "Tokens, about"],
      ...tools.map(({ server, name, bytes, tokens }) => [server, name, bytes, tokens]),
    ]),
  ].join("\n\n");
}

/** A message's further lines are a program's output, and are set as code. */
function renderFinding({ status, message, remedy }: Finding): string {
  const [summary = "", ...output] = message.split("\n");
  const item = `- **${status}** ${escapeMarkdown(summary)} ${escapeMarkdown(remedy)}`;
  return [item, ...(output.length > 0 ? ["", ...output.map((line) => `      ${line}`)] : [])].join(
    "\n",
  );
}
