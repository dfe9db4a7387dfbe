export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** Widens a range to its whole lines, where nothing else stands on them. */
export function wholeLines(text: string, start: number, end: number): [number, number] {
  const lineStart = text.slice(0, start).lastIndexOf("\n") + 1;
  const rest = /^[ \t]*(\r?\n|$)/.exec(text.slice(end));
  const isAlone = rest && /^[ \t]*$/.test(text.slice(lineStart, start));
  return isAlone ? [lineStart, end + rest[0].length] : [start, end];
}

/** Adds lines at the end, with the text's own line ending. */
export function appendLines(text: string, lines: readonly string[]): string {
  const eol = lineEnding(text);
  const gap = text === "" || text.endsWith("\n") ? "" : eol;
  return text + gap + lines.map((line) => line + eol).join("");
}
