// Runs fixtures/cases. Each folder is a project. In an invalid one, `// error: code` (or
// `// notice: code`) stands above the line, or above the doc comment, at which that is reported.
// A valid one is type-checked, and the calls in its calls.json are made.
import { readdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { catalog } from "../../src/compiler/diagnostics/catalog.ts";
import { buildEntries } from "../../src/compiler/diagnostics/entries/build.ts";
import { positionOf } from "../../src/compiler/diagnostics/render.ts";
import { makeProject, repository, writeFiles } from "../support/project.ts";
import {
  compileFolder,
  everything,
  importFile,
  readFolder,
  typeErrors,
  writeOutput,
} from "./support.ts";

const folder = join(repository, "fixtures/cases");
const cases = readdirSync(folder).map((name) => {
  const files = readFolder(join(folder, name));
  const expected = Object.entries(files).flatMap(([file, text]) => markersIn(file, text));
  return { name, files, expected, valid: expected.every(({ severity }) => severity === "notice") };
});
const valid = cases.filter((each) => each.valid);

function markersIn(file, text) {
  const markers =
    /\/\/ (error|notice): ([a-z -]+)\n(?:\s*\/\/ (?:error|notice):.*\n)*([ \t]*\/\*\*[^]*?\*\/\s*)?/dg;
  return [...text.matchAll(/\/\/ (?:error|notice): /g)].flatMap(({ index }) => {
    markers.lastIndex = index;
    const [whole, severity, codes] = markers.exec(text);
    const first = positionOf(text, index).line + 1;
    const last = positionOf(text, index + whole.length).line;
    return codes.split(" ").map((code) => ({ file, severity, code, first, last }));
  });
}

/** What was reported without a marker, and what was marked and not reported. */
function mismatches({ root, diagnostics, inputs }, expected) {
  const waiting = new Set(expected.toSorted((a, b) => a.last - a.first - (b.last - b.first)));
  const unexpected = diagnostics.flatMap(({ code, severity, span, message }) => {
    const file = span && relative(root, span.file);
    const line = span && positionOf(inputs.files.get(span.file) ?? "", span.start).line;
    const isHere = (marker) =>
      !span || (marker.file === file && marker.first <= line && line <= marker.last);
    const marker = waiting
      .values()
      .find((each) => each.code === code && each.severity === severity && isHere(each));
    return waiting.delete(marker) ? [] : [`${file}:${line} ${code}: ${message}`];
  });
  return {
    unexpected,
    missing: [...waiting].map(({ file, first, code }) => `${file}:${first} ${code}`),
  };
}

const workspace = makeProject();
symlinkSync(join(repository, "node_modules/zod"), join(workspace, "node_modules/zod"));

describe.each(cases)("$name", ({ name, files, expected, valid }) => {
  test("gives the marked diagnostics, and answers its calls", async () => {
    const root = join(workspace, name);
    writeFiles(root, files);
    const compilation = compileFolder(root, {
      servers: [JSON.parse(files["mcpgen.config.json"] ?? "{}")],
    });
    expect(mismatches(compilation, expected)).toEqual({ unexpected: [], missing: [] });
    expect(compilation.servers).toHaveLength(valid ? 1 : 0);
    if (!files["calls.json"]) return;

    writeOutput(compilation);
    const { createServer } = await importFile(root, "generated/server.ts");
    const server = await createServer(everything);
    for (const call of JSON.parse(files["calls.json"])) {
      const { data, error } = await server.execute(call.tool, call.arguments ?? {});
      const outcome = error ? { error: error.code } : { data };
      const actual = { tool: call.tool, arguments: call.arguments, ...outcome };
      expect(actual, `${call.tool}: ${error?.message ?? "no error"}`).toEqual(call);
    }
    await server.close();
  });
});

test("every entry of the catalog has a case", () => {
  const covered = new Set(cases.flatMap(({ expected }) => expected.map(({ code }) => code)));
  const uncovered = Object.keys(catalog).filter(
    (code) => !covered.has(code) && !(code in buildEntries),
  );
  expect(uncovered).toEqual([]);
});

const strictest = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noPropertyAccessFromIndexSignature: true,
  noUncheckedIndexedAccess: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  isolatedModules: true,
};

const settings = [
  {
    setting: "an ES module project",
    type: "module",
    options: {
      ...strictest,
      verbatimModuleSyntax: true,
      erasableSyntaxOnly: true,
      declaration: true,
    },
  },
  { setting: "a CommonJS project", type: "commonjs", options: { ...strictest, types: [] } },
  {
    setting: "a project with isolated declarations",
    type: "module",
    options: { ...strictest, types: [], declaration: true, isolatedDeclarations: true },
  },
  { setting: "a project with strict off", type: "module", options: { strict: false, types: [] } },
];

test.each(settings)("generated code type-checks in $setting", async ({ type, options }) => {
  const base = {
    module: "nodenext",
    target: "esnext",
    types: ["node"],
    skipLibCheck: true,
    noEmit: true,
  };
  const compilerOptions = { ...base, allowImportingTsExtensions: true, ...options };
  const tsconfig = JSON.stringify({ compilerOptions });
  const root = makeProject({ "package.json": JSON.stringify({ type }), "tsconfig.json": tsconfig });
  for (const { name, files } of valid.filter((each) => !each.files["tsconfig.json"])) {
    const withNode = {
      compilerOptions: { ...compilerOptions, types: needsNode(files) ? ["node"] : options.types },
    };
    writeFiles(join(root, name), { ...files, "tsconfig.json": JSON.stringify(withNode) });
    writeOutput(compileFolder(join(root, name)));
  }
  const errors = await typeErrors(root);
  expect(errors.filter((error) => /^[^(]*\/generated\/|^error/.test(error))).toEqual([]);
});

function needsNode(files) {
  return Object.values(files).some((text) => /"node:|\bBuffer\b/.test(text));
}
