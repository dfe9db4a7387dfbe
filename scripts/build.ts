// Makes dist/: a few bundled files, so that a start loads little, and types that mirror src/.
import { execFile } from "node:child_process";
import { chmodSync, globSync, mkdtempDisposableSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { build, type Plugin } from "rolldown";
import { readText, writeAtomically } from "../src/build/disk.ts";

type Files = (readonly [path: string, text: string])[];

const root = join(import.meta.dirname, "..");
const dist = process.argv[2] ?? join(root, "dist");

/** The package's exports, its bin, and the files that it starts by their path. */
const entries = ["index", "main", "runtime", "sdk", "bin", "build/loader/preload"];

/** Each holds these modules and all that they import at once, so that a start reads few files. */
const groups = [
  { name: "server", test: /[\\/]src[\\/](index|runtime)\.ts$/ },
  { name: "cli", test: /[\\/]src[\\/]cli[\\/](main|commands[\\/]build)\.ts$/ },
];

/** Gives the bin a copy of its own, since a shared chunk would be one more file for each start. */
const ownCopy: Plugin = {
  name: "own-copy",
  resolveId: (id, importer) =>
    importer === join(root, "src/bin.ts") && id.endsWith("/compile-cache.ts")
      ? `${join(root, "src", id)}?copy`
      : null,
  load: (id) =>
    id.endsWith("?copy")
      ? { code: readFileSync(id.replace("?copy", ""), "utf8"), moduleType: "ts" }
      : null,
};

/** To `import` CommonJS, Node first scans it twice. Only an `import` carries the `ts` namespace's types. */
const requireTypescript: Plugin = {
  name: "require-typescript",
  transform: (code) =>
    code.replace(
      /^export (\{.*\}) from ("@ts-morph\/common");/m,
      'export const $1 = process.getBuiltinModule("node:module").createRequire(import.meta.url)($2);',
    ),
};

async function bundle(): Promise<Files> {
  const { output } = await build({
    cwd: root,
    input: Object.fromEntries(entries.map((name) => [name, join(root, `src/${name}.ts`)])),
    platform: "node",
    external: (id) => !id.startsWith(".") && !isAbsolute(id),
    plugins: [ownCopy, requireTypescript],
    write: false,
    output: { chunkFileNames: "[name]-[hash].js", comments: false, codeSplitting: { groups } },
  });
  return output.flatMap((file) => (file.type === "chunk" ? [[file.fileName, file.code]] : []));
}

/** A user's `lib` may be older than `using`. */
const disposableLib = '/// <reference lib="esnext.disposable" />\n';

async function declareTypes(): Promise<Files> {
  using folder = mkdtempDisposableSync(join(tmpdir(), "mcpgen-types-"));
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const args = ["--project", "scripts/tsconfig.types.json", "--outDir", folder.path];
  await promisify(execFile)(process.execPath, [tsc, ...args], { cwd: root });
  return [
    // Types in this format can be imported from both kinds of module, under every resolution.
    ["types/package.json", '{ "type": "commonjs" }\n'],
    ...globSync("**/*.d.ts", { cwd: folder.path }).map((path) => {
      const text = readFileSync(join(folder.path, path), "utf8");
      return [
        join("types", path),
        text.includes("Disposable") ? disposableLib + text : text,
      ] as const;
    }),
  ];
}

/** Leaves what has not changed alone, since another process may be running it or packing it. */
function update(files: Files): void {
  const wanted = new Map(files.map(([path, text]) => [join(dist, path), text]));
  for (const [path, text] of wanted) if (readText(path) !== text) writeAtomically(path, text);
  for (const path of globSync("**/*.{js,ts}", { cwd: dist })) {
    if (!wanted.has(join(dist, path))) rmSync(join(dist, path), { force: true });
  }
  chmodSync(join(dist, "bin.js"), 0o755);
}

update((await Promise.all([bundle(), declareTypes()])).flat());
