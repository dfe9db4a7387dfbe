// Formats drafts just as Prettier would, and only those that the last build has not.
import type { Options } from "prettier";
import { digest, readText } from "../disk.ts";
import { isCurrent, type Snapshot } from "../snapshot.ts";
import { resolveStyles, type Styles } from "./style.ts";

/** What a build keeps of its formatting. */
export interface FormatRecord {
  readonly styles: Styles;
  readonly styleSources: Snapshot;
  /** A Prettier config takes options from elsewhere, so they must be looked up each time. */
  readonly stylesReachOut: boolean;
  /** The hash of each formatted file, by the hash of its draft and options. */
  readonly formatted: Readonly<Record<string, string>>;
}

export async function formatFile(path: string, draft: string, options: Options): Promise<string> {
  return path.endsWith(".json")
    ? (await import("./json.ts")).formatJson(draft, options)
    : (await import("./prettier.ts")).runPrettier(draft, "babel-ts", options);
}

/** Throws where the user's Prettier configuration is wrong. */
export async function stylesOf(paths: readonly string[], last?: FormatRecord): Promise<Styles> {
  const isKnown = last && !last.stylesReachOut && paths.every((path) => last.styles[path]);
  if (isKnown && isCurrent(last.styleSources)) return last.styles;
  const styles = await resolveStyles(paths);
  // Prettier checks its options only when it formats.
  const distinct = new Map(Object.values(styles).map((each) => [JSON.stringify(each), each]));
  for (const options of distinct.values()) await formatFile(".ts", "", options);
  return styles;
}

/** A file on disk that the last build formatted from the same draft is taken as it is. */
export async function formatAll(
  drafts: ReadonlyMap<string, string>,
  styles: Styles,
  last?: FormatRecord,
): Promise<{ texts: Map<string, string>; formatted: FormatRecord["formatted"] }> {
  const texts = new Map<string, string>();
  const formatted: Record<string, string> = {};
  for (const [path, draft] of drafts) {
    const options = styles[path] ?? {};
    const key = digest(JSON.stringify(options) + draft);
    const known = last?.formatted[key];
    const present = known && readText(path);
    const isKept = present && digest(present) === known;
    const text = isKept ? present : await formatFile(path, draft, options);
    texts.set(path, text);
    formatted[key] = isKept ? known : digest(text);
  }
  return { texts, formatted };
}
