// One server's entry in a host's config file. Everything else in the file stays as it is.
import { hash } from "node:crypto";
import { join } from "node:path";
import { statOf, writeAtomically } from "../../build/disk.ts";
import { isRecord } from "../../runtime/codecs/json.ts";
import { parseJsonc, type Path, removeJsonc, setJsonc } from "../editing/jsonc.ts";
import { parseToml, removeToml, setToml } from "../editing/toml.ts";
import { CliError } from "../error.ts";
import { shortPath } from "../output.ts";
import { parsing, readForEdit } from "../project/files.ts";
import { isOurs, urlOf } from "./entry.ts";
import type { Entry, Host } from "./hosts.ts";

const json = { parse: parseJsonc, set: setJsonc, remove: removeJsonc };
const toml = { parse: parseToml, set: setToml, remove: removeToml };

export class HostConfig {
  readonly file: string;
  readonly #host: Host;
  readonly #root: string;
  readonly #name: string;
  readonly #format: typeof json;

  constructor(host: Host, root: string, name: string) {
    this.file = host.file(root);
    this.#host = host;
    this.#root = root;
    this.#name = name;
    this.#format = this.file.endsWith(".toml") ? toml : json;
  }

  /** The text of a file that holds just this entry. */
  show(entry: Entry): string {
    return this.#merge("", entry);
  }

  /** Writes the entry, or removes it if there is none. Gives whether the file changed. */
  update(entry: Entry | undefined, { force = false }): boolean {
    return parsing(this.file, () => {
      const before = readForEdit(this.file);
      const old = this.#find(before);
      const isOwn = !old || this.#mayChange(old, entry);
      if (!isOwn && !force) {
        throw new CliError(
          `${shortPath(this.file)} has an entry called ${this.#name} that is not this project's. Choose another name with --name, or pass --force.`,
        );
      }
      // What the user added, such as a timeout or a header, stays while the entry's target does.
      const isKept = !old || (isOwn && entry && urlOf(old) === urlOf(entry));
      const rest = isKept ? before : this.#format.remove(before, [this.#host.section, this.#name]);
      const after = entry ? this.#merge(rest, entry) : rest;
      if (after !== before) writeAtomically(this.file, after);
      const url = entry && urlOf(entry);
      if (url && statOf(join(this.#root, "node_modules"))) writeAtomically(this.#receipt(url), "");
      return after !== before;
    });
  }

  /** The entry as the file now has it. */
  read(): Entry | undefined {
    return this.#find(readForEdit(this.file));
  }

  #mayChange(old: Entry, entry: Entry | undefined): boolean {
    const url = urlOf(old);
    if (url && entry) {
      if (url === urlOf(entry)) return true;
      if (!statOf(this.#receipt(url))) return false;
    }
    return isOurs(this.#host, old, this.#root);
  }

  /** A remote entry looks the same whoever wrote it, so each of ours leaves an empty file. */
  #receipt(url: string): string {
    const name = hash("sha256", JSON.stringify([this.file, this.#name, url]));
    return join(this.#root, "node_modules/.cache/mcpgen/installed", name);
  }

  #find(text: string): Entry | undefined {
    const { section } = this.#host;
    const servers = this.#format.parse(text)[section] ?? {};
    if (!isRecord(servers)) throw new SyntaxError(`"${section}" is not an object`);
    const entry = Object.hasOwn(servers, this.#name) ? servers[this.#name] : undefined;
    if (entry === undefined || isRecord(entry)) return entry;
    throw new SyntaxError(`"${section}.${this.#name}" is not an object`);
  }

  #merge(text: string, values: Entry, path: Path = [this.#host.section, this.#name]): string {
    return Object.entries(values).reduce(
      (edited, [key, value]) =>
        isRecord(value)
          ? this.#merge(edited, value, [...path, key])
          : this.#format.set(edited, [...path, key], value),
      text,
    );
  }
}
