import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { node, run } from "./command.ts";
import { benchFolder, mcpgenBin, options, repository, userFolder, workFolder } from "./options.ts";

const quietly = ["--no-audit", "--no-fund", "--ignore-scripts"];

/** Installs the peers, installs mcpgen from its tarball, and compiles the peers' servers. */
export function setUp(): void {
  if (dirname(workFolder) !== benchFolder || !basename(workFolder).startsWith(".work")) {
    throw new Error("--work takes a name that starts with .work, such as .work-2.");
  }
  if (!existsSync(join(repository, "node_modules"))) run("npm", ["ci", ...quietly], repository);
  run("npm", ["install", "--no-save", ...quietly], benchFolder);
  if (!options.reuse || !existsSync(mcpgenBin)) installPackage();
  tsc(["-p", "servers", "--outDir", join(workFolder, "servers")], benchFolder);
}

export function tsc(args: string[], cwd: string): void {
  node([join(repository, "node_modules/typescript/bin/tsc"), "--noCheck", ...args], cwd);
}

function installPackage(): void {
  rmSync(userFolder, { recursive: true, force: true });
  mkdirSync(userFolder, { recursive: true });
  writeFileSync(join(userFolder, "package.json"), '{ "private": true, "type": "module" }\n');
  run("npm", ["pack", "--pack-destination", userFolder], repository);
  const tarball = readdirSync(userFolder).find((name) => name.endsWith(".tgz"));
  run("npm", ["install", "--prefer-offline", ...quietly, `./${tarball}`], userFolder);
}
