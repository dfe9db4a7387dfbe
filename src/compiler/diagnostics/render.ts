import { styleText } from "node:util";
import { relativePath } from "../model/paths.ts";
import type { Span } from "../model/span.ts";
import type { Diagnostic } from "./diagnostic.ts";

export interface RenderOptions {
  readonly root: string;
  /** The text of each file, by absolute path. */
  readonly sources: ReadonlyMap<string, string>;
  readonly color: boolean;
}

export interface Position {
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
}

type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** A frame shows at most this much of a line, which in a minified file may be megabytes long. */
const frameWidth = 160;

/** Each diagnostic with its place, cause, code frame and remedy. It ends with no line break. */
export function renderDiagnostics(
  diagnostics: readonly Diagnostic[],
  { root, sources, color }: RenderOptions,
): string {
  const paint: Paint = (style, text) =>
    color ? styleText(style, text, { validateStream: false }) : text;
  return diagnostics
    .map(({ code, severity, message, remedy, span }) => {
      const tone = severity === "error" ? "red" : "yellow";
      const source = span && sources.get(span.file)?.replace(/^\uFEFF/, "");
      const position = span && source !== undefined ? positionOf(source, span.start) : undefined;
      const place = span && [relativePath(root, span.file), position?.line, position?.column];
      const prefix = place ? `${paint("cyan", place.filter(Boolean).join(":"))} - ` : "";
      return [
        `${prefix}${paint([tone, "bold"], severity)} ${paint("dim", code)}: ${printable(message)}`,
        ...(span && source && position ? [frame(source, span, position, paint, tone)] : []),
        `  ${printable(remedy)}`,
      ].join("\n\n");
    })
    .join("\n\n");
}

export function positionOf(source: string, offset: number): Position {
  let line = 1;
  let lineStart = 0;
  for (let at = source.indexOf("\n"); at !== -1 && at < offset; at = source.indexOf("\n", at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return { line, column: offset - lineStart + 1 };
}

function frame(
  source: string,
  { start, end }: Span,
  { line, column }: Position,
  paint: Paint,
  tone: "red" | "yellow",
): string {
  const lead = source.slice(start - Math.min(column - 1, frameWidth / 2), start);
  const [rest = ""] = source.slice(start, start + frameWidth - lead.length).split(/\r?\n/, 1);
  const marks = "~".repeat(Math.max(1, widthOf(rest.slice(0, end - start))));
  const gutter = (label: string): string =>
    paint("dim", `  ${label.padStart(String(line).length)} |`);
  return [
    `${gutter(String(line))} ${printable(lead + rest)}`,
    `${gutter("")} ${" ".repeat(widthOf(lead))}${paint(tone, marks)}`,
  ].join("\n");
}

/** Source text must not be able to steer the terminal. */
function printable(text: string): string {
  return text.replaceAll(/(?!\n)\p{Cc}/gu, " ");
}

/** East Asian characters take two columns. */
function widthOf(text: string): number {
  return text.replaceAll(/[\u2e80-\ud7a3\uff01-\uff60]/g, "  ").length;
}
