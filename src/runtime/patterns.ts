/** Tests names against patterns in which `*` stands for any run of characters. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  const alternatives = patterns.map((pattern) =>
    pattern
      .split(/\*+/)
      .map((part) => RegExp.escape(part))
      .join(".*"),
  );
  const expression = new RegExp(`^(?:${alternatives.join("|")})$`);
  return (name) => expression.test(name);
}
