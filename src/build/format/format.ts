// Formats drafts with Prettier, but not those that the last build has formatted.
import { digest, readText } from "../disk.ts";
import { isCurrent, type Snapshot } from "../snapshot.ts";
import type { Helper } from "./helper.ts";
import { formatFile, type Job } from "./jobs.ts";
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

/** Throws where the user's Prettier configuration is wrong. */
export async function stylesOf(paths: readonly string[], last?: FormatRecord): Promise<Styles> {
  const isKnown = last && !last.stylesReachOut && paths.every((path) => last.styles[path]);
  if (isKnown && isCurrent(last.styleSources)) return last.styles;
  const styles = await resolveStyles(paths);
  // Prettier checks its options only when it formats.
  const distinct = new Map(Object.values(styles).map((each) => [JSON.stringify(each), each]));
  distinct.delete("{}");
  for (const options of distinct.values()) await formatFile(".ts", "", options);
  return styles;
}

export async function formatAll(
  drafts: ReadonlyMap<string, string>,
  styles: Styles,
  last?: FormatRecord,
  helper?: Helper,
): Promise<{ texts: Map<string, string>; formatted: FormatRecord["formatted"] }> {
  const files = [...drafts].map(([path, draft]) => {
    const job: Job = { path, draft, options: styles[path] ?? {} };
    const key = digest(JSON.stringify(job.options) + draft);
    return { job, key, kept: textWithHash(path, last?.formatted[key]) };
  });
  // The manifest is large, and seldom needs Prettier.
  const code = files.filter(({ job, kept }) => !kept && !job.path.endsWith(".json"));
  const helped = await helper?.format(code.map(({ job }) => job));

  const texts = new Map<string, string>();
  const formatted: Record<string, string> = {};
  for (const { job, key, kept } of files) {
    const { path, draft, options } = job;
    const text = kept ?? helped?.get(path) ?? (await formatFile(path, draft, options));
    texts.set(path, text);
    formatted[key] = (kept && last?.formatted[key]) || digest(text);
  }
  return { texts, formatted };
}

/** The file's text, if it is still what the last build wrote. */
function textWithHash(path: string, hash: string | undefined): string | undefined {
  const text = hash && readText(path);
  return text && digest(text) === hash ? text : undefined;
}
