import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, inject } from "vitest";

export const repository = join(import.meta.dirname, "../..");
export const bin = join(repository, "src/bin.ts");

const folders = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** An empty folder outside the checkout, removed when the test file ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "mcpgen-"));
  folders.push(folder);
  return folder;
}

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** A user's project with these files, in which "mcpgen" is this checkout's source. */
export function makeProject(files = {}, root = scratchFolder()) {
  writeFiles(root, {
    "package.json": JSON.stringify({ name: "sample", version: "1.2.3", type: "module" }),
    ...files,
  });
  mkdirSync(join(root, "node_modules"), { recursive: true });
  symlinkSync(inject("mcpgenPackage"), join(root, "node_modules/mcpgen"));
  for (const scope of ["node_modules/@types", "node_modules/@modelcontextprotocol"]) {
    symlinkSync(join(repository, scope), join(root, scope));
  }
  return root;
}

/** Runs a program to its end. A failure is a status, not an exception. */
export function run(command, args, { env = {}, input = "", ...options } = {}) {
  return new Promise((resolve) => {
    const child = execFile(
      command,
      args,
      { env: { ...process.env, ...env }, maxBuffer: 2 ** 28, ...options },
      (error, stdout, stderr) => resolve({ status: error ? (error.code ?? 1) : 0, stdout, stderr }),
    );
    // A program may exit without reading its input.
    child.stdin.on("error", () => {}).end(input);
  });
}

export function mcpgen(cwd, args, options = {}) {
  return run(process.execPath, [bin, ...args], { cwd, ...options });
}

/** Builds a project, and gives its root and the folder of its generated files. */
export async function buildProject(files) {
  const root = makeProject(files);
  const { status, stdout, stderr } = await mcpgen(root, ["build"]);
  if (status !== 0) throw new Error(`The build failed:\n${stdout}${stderr}`);
  const hasSrc = Object.keys(files).some((path) => path.startsWith("src/"));
  const out = join(root, hasSrc ? "src/generated" : "generated");
  return { root, out, main: join(out, "main.ts") };
}
