import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { repository, run, scratchFolder } from "../support/project.ts";

export function npmSetting(name) {
  return execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
}

/** A user's machine: a new home, nothing of this checkout's, and npm's downloads at hand. */
export function newMachine() {
  const folder = join(scratchFolder(), "with space");
  const home = join(folder, "home");
  const downloads = join(npmSetting("cache"), "_cacache");
  mkdirSync(downloads, { recursive: true });
  mkdirSync(join(home, ".npm"), { recursive: true });
  symlinkSync(downloads, join(home, ".npm/_cacache"));

  const ours =
    /^(npm_(?!config_(registry|cafile|.*proxy))|NODE_(OPTIONS|COMPILE_CACHE|ENV)$|XDG_)/i;
  const unset = Object.keys(process.env).filter((name) => ours.test(name));
  const path = process.env.PATH.split(delimiter).filter((it) => !it.includes("node_modules"));
  const env = {
    ...Object.fromEntries(unset.map((name) => [name, undefined])),
    PATH: path.join(delimiter),
    HOME: home,
    npm_config_userconfig: npmSetting("userconfig"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };

  /** Runs a command that must succeed, and gives its stdout. */
  async function succeed(cwd, command, ...args) {
    const { status, stdout, stderr } = await run(command, args, { cwd, env });
    expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  return { folder, home, env, succeed };
}

/** What a clone would hold, with the edits that are not committed yet. */
export function copyCheckout(to) {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const paths = execFileSync("git", listing, { cwd: repository, encoding: "utf8" }).split("\0");
  for (const path of paths.filter((it) => it && existsSync(join(repository, it)))) {
    cpSync(join(repository, path), join(to, path));
  }
  return to;
}
