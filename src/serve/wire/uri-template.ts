// The SDK's matcher does not decode, requires every query parameter, and backtracks.
type Part = string | { readonly name: string; readonly spansSegments: boolean };

export type Variables = Record<string, string>;

/** Matches URIs against a template with `{name}`, `{+name}` and a last `{?a,b}`, in linear time. */
export class UriTemplate {
  /** How much of it is fixed. Of two that match, the one with more is meant. */
  readonly literalLength: number;
  readonly #parts: readonly Part[];
  readonly #queryNames: readonly string[] | undefined;

  constructor(template: string) {
    const [path = "", query] = template.split(/\{\?(.*)\}$/);
    this.#queryNames = query?.split(",");
    this.#parts = path
      .split(/\{(.*?)\}/)
      .map((text, index): Part => {
        if (index % 2 === 0) return text;
        return { name: text.replace(/^\+/, ""), spansSegments: text.startsWith("+") };
      })
      .filter((part) => part !== "");
    this.literalLength = this.#parts.filter((part) => typeof part === "string").join("").length;
  }

  match(uri: string): Variables | undefined {
    const [scheme] = this.#parts;
    if (typeof scheme === "string" && !uri.startsWith(scheme)) return undefined;
    const mark = this.#queryNames ? uri.indexOf("?") : -1;
    const inPath = this.#matchPath(mark === -1 ? uri : uri.slice(0, mark));
    if (!inPath || mark === -1) return inPath && Object.fromEntries(inPath);
    const inQuery = [...new URLSearchParams(uri.slice(mark))];
    const names = new Set(inQuery.map(([name]) => name));
    const isDeclared = names.values().every((name) => this.#queryNames?.includes(name));
    if (!isDeclared || names.size < inQuery.length) return undefined;
    return Object.fromEntries([...inPath, ...inQuery]);
  }

  #matchPath(path: string): [string, string][] | undefined {
    const fits = this.#fitsFrom(path);
    if (!fits(0, 0)) return undefined;
    const variables: [string, string][] = [];
    let start = 0;
    for (const [index, part] of this.#parts.entries()) {
      if (typeof part === "string") {
        start += part.length;
        continue;
      }
      let end = start + 1;
      while (fits(index, end)) end++;
      const value = decodeSegments(path.slice(start, end));
      if (value === undefined) return undefined;
      variables.push([part.name, value]);
      start = end;
    }
    return variables;
  }

  /** Works out, from the right, whether the parts from each index match the path from each offset. */
  #fitsFrom(path: string): (index: number, offset: number) => boolean {
    const width = path.length + 1;
    const table = new Uint8Array((this.#parts.length + 1) * width);
    const fits = (index: number, offset: number): boolean => table[index * width + offset] === 1;
    table[table.length - 1] = 1;
    for (const [index, part] of [...this.#parts.entries()].reverse()) {
      for (let at = path.length - 1; at >= 0; at--) {
        const doesFit =
          typeof part === "string"
            ? path.startsWith(part, at) && fits(index + 1, at + part.length)
            : (part.spansSegments || !"/?#".includes(path.charAt(at))) &&
              (fits(index + 1, at + 1) || fits(index, at + 1));
        if (doesFit) table[index * width + at] = 1;
      }
    }
    return fits;
  }
}

/** A value that climbs with `..` names nothing under its template, however it is spelt. */
function decodeSegments(text: string): string | undefined {
  try {
    const value = decodeURIComponent(text);
    return /(^|[/\\])\.\.([/\\]|$)/.test(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
