import { paint } from "../output.ts";
import { escapeMarkdown } from "../reporting/markdown.ts";
import type { Change, Severity } from "./change.ts";

export interface DiffReport {
  readonly ref: string;
  /** False if a change breaks callers or widens exposure. */
  readonly ok: boolean;
  readonly changes: readonly Change[];
}

const sections = [
  { severity: "exposure", title: "Widens exposure", color: "red" },
  { severity: "breaking", title: "Breaks callers", color: "red" },
  { severity: "safe", title: "Safe", color: "green" },
] as const satisfies readonly { severity: Severity; title: string; color: string }[];

function group({ changes }: DiffReport) {
  const bySeverity = Object.groupBy(changes, ({ severity }) => severity);
  return sections.flatMap((section) => {
    const members = bySeverity[section.severity];
    return members ? [{ ...section, members }] : [];
  });
}

export function renderText(report: DiffReport): string {
  const blocks = group(report).map(({ title, color, members }) =>
    [paint(color, title), ...members.map((it) => `  ${it.subject}: ${it.message}`)].join("\n"),
  );
  return blocks.join("\n\n") || `No changes since ${report.ref}.`;
}

export function renderMarkdown(report: DiffReport): string {
  const item = ({ subject, message }: Change): string =>
    `- **${escapeMarkdown(subject)}**: ${escapeMarkdown(message)}`;
  const blocks = group(report).map(
    ({ title, members }) => `### ${title}\n\n${members.map(item).join("\n")}`,
  );
  const heading = `## MCP server changes since ${escapeMarkdown(report.ref)}`;
  return `${heading}\n\n${blocks.join("\n\n") || "None."}`;
}
