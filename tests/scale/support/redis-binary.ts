// Finds a real redis-server: on PATH, or else fetched once into node_modules/.cache.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const cache = join(import.meta.dirname, "../../../node_modules/.cache");
const folder = join(cache, "redis");

export function redisBinary(): string {
  const cached = join(folder, "bin/redis-server");
  const found = ["redis-server", cached].find(runs);
  if (found) return found;

  const failures = [];
  for (const install of [fromCondaForge, fromDebian]) {
    mkdirSync(cache, { recursive: true });
    // Test files run side by side, so each installs apart, and the first to finish wins.
    const scratch = mkdtempSync(`${folder}-`);
    try {
      install(join(scratch, "root"));
      run(join(scratch, "root/bin/redis-server"), ["--version"]);
      renameSync(join(scratch, "root"), folder);
    } catch (error) {
      failures.push(`${install.name}: ${(error as Error).message}`);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
    if (runs(cached)) return cached;
  }
  throw new Error(
    `These tests need redis-server, and could not fetch it. Put it on PATH (brew install redis, apt install redis-server), or install micromamba.\n${failures.join("\n")}`,
  );
}

function fromCondaForge(root: string): void {
  const channel = ["--override-channels", "-c", "conda-forge"];
  run("micromamba", ["create", "-y", "-q", "-p", root, ...channel, "redis-server"]);
}

/** Unpacks the packages, with package lists of its own, so that it needs no root. */
function fromDebian(root: string): void {
  const lists = join(root, "../lists");
  mkdirSync(join(lists, "partial"), { recursive: true });
  mkdirSync(join(root, "bin"), { recursive: true });
  const apt = ["-o", `Dir::State::lists=${lists}`, "-o", `Dir::Cache=${lists}/..`];
  const packages = ["redis-server", "redis-tools", "libjemalloc2", "liblzf1", "libatomic1"];
  run("apt-get", [...apt, "update"]);
  run("apt-get", [...apt, "download", ...packages], root);
  for (const file of readdirSync(root).filter((name) => name.endsWith(".deb"))) {
    run("dpkg", ["-x", file, "."], root);
  }
  const launcher = `#!/bin/sh
usr="\${0%/*}/../usr"
for libraries in "$usr"/lib/*-linux-*; do export LD_LIBRARY_PATH="$libraries"; done
exec "$usr/bin/redis-server" "$@"
`;
  writeFileSync(join(root, "bin/redis-server"), launcher, { mode: 0o755 });
}

function run(command: string, args: string[], cwd?: string): void {
  execFileSync(command, args, { cwd, stdio: "pipe" });
}

function runs(binary: string): boolean {
  try {
    run(binary, ["--version"]);
    return true;
  } catch {
    return false;
  }
}
