/** Keeps text from being read as Markdown or HTML. Code spans stay as they are. */
export function escapeMarkdown(text: string): string {
  return text
    .replaceAll(/\s+/g, " ")
    .replaceAll(/`[^`|]+`|[\\`*_<>[\]|&@]/g, (it) => (it.length > 1 ? it : `\\${it}`));
}
