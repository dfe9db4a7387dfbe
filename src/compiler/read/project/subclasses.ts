// A class with no tag in its own file may still inherit tools. This tells, without parsing, which.

const className = /\bclass\s+([\w$]+)/g;
/** A name that may stand for any class. */
const aliasName = /\b(?:as|import|const)\s+([A-Z][\w$]*)/g;
/** What follows `extends` in a class's head. It is empty where that is no plain name. */
const baseName =
  /\bclass\b[^{<]{0,200}?(?:<[^]{0,1000}?>\s*)?\bextends\s+([\w$]+(?=\s*[<{]|\s+implements))?/g;

/**
 * Adds the files whose classes may inherit a tag. A base is known to have none only where it is
 * built in, or is plainly a class of a file that has none itself.
 */
export function withSubclasses(
  tagged: readonly string[],
  texts: ReadonlyMap<string, string>,
): Set<string> {
  const classesIn = new Map<string, string[]>();
  const extenders = new Map<string, string[]>();
  const aliases = new Set<string>();
  for (const [path, text] of texts) {
    classesIn.set(path, namesIn(text, className));
    for (const name of namesIn(text, aliasName)) aliases.add(name);
    for (const base of namesIn(text, baseName)) extenders.getOrInsert(base, []).push(path);
  }
  const declared = new Set([...classesIn.values()].flat());
  const isUnknown = (base: string): boolean =>
    declared.has(base) ? aliases.has(base) : !Object.hasOwn(globalThis, base);

  const found = new Set(tagged);
  const addExtenders = (base: string): void => {
    for (const path of extenders.get(base) ?? []) found.add(path);
    extenders.delete(base);
  };
  [...extenders.keys()].filter(isUnknown).forEach(addExtenders);
  // A set's iterator also visits what is added meanwhile.
  for (const path of found) classesIn.get(path)?.forEach(addExtenders);
  return found;
}

function namesIn(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, name = ""]) => name);
}
