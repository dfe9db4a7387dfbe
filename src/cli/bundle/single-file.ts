/** Marks a file as ours to overwrite. */
export const bundleMark = "// Bundled by mcpgen.";

/**
 * One script that holds every chunk as text, and gives it to Node when it is imported. Node
 * would parse inlined chunks at each start, the SDK and the Redis libraries included. The text
 * stands in comments, which V8 skips far faster than it reads strings.
 *
 * It may land in either kind of package, so it is valid as an ES module and as CommonJS.
 */
export function singleFile(chunks: ReadonlyMap<string, string>): string {
  // With ASCII only, V8 keeps the file at one byte a character.
  const literal = (text: string): string =>
    JSON.stringify(text).replaceAll(
      /[^\0-~]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  const cases = [...chunks].map(
    ([name, code]) => `    case ${literal(`./${name}`)}: return () => { //${literal(code)}\n    };`,
  );
  return `#!/usr/bin/env node
${bundleMark} It runs on Node 26 or later, with nothing installed.
const [{ scriptName }] = process.getBuiltinModule("node:util").getCallSites(1);
const { pathToFileURL } = process.getBuiltinModule("node:url");
const self = scriptName.startsWith("file:") ? scriptName : pathToFileURL(scriptName).href;
const prefix = self + "?";
const isOurs = (url = "") => url === self || url.startsWith(prefix);

process.getBuiltinModule("node:module").registerHooks({
  resolve: (name, context, next) =>
    isOurs(context.parentURL) && chunk(name)
      ? { url: prefix + name, shortCircuit: true }
      : next(name, context),
  load: (url, context, next) =>
    url.startsWith(prefix)
      ? { format: "module", source: codeOf(url.slice(prefix.length)), shortCircuit: true }
      : next(url, context),
});

const { isMainThread } = process.getBuiltinModule("node:worker_threads");
import(isMainThread ? "./main.js" : "./server.js");

function codeOf(name) {
  const [, json] = /\\/\\/(.*)/.exec(chunk(name).toString());
  return JSON.parse(json);
}

function chunk(name) {
  switch (name) {
${cases.join("\n")}
  }
}
`;
}
