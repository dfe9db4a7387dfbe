import { dirname, join } from "node:path";
import { type GeneratedFile, generatedMark } from "../model/compilation.ts";
import { camelCase } from "../model/naming.ts";
import { relativePath } from "../model/paths.ts";
import type { Export, Maker } from "../model/wiring.ts";
import { CodecEmitter } from "./codecs.ts";
import type { Plan } from "./plan.ts";
import { commentText, Printer } from "./printer.ts";

const runtimeModule = "mcpgen/runtime";
const relayPath = "runtime.ts";

/** A printer that knows where its file will stand, and so how to import from the project. */
export class OutputFile extends Printer {
  readonly codecs = new CodecEmitter({
    runtime: (name) => this.runtime(name),
    runtimeType: (name) => this.runtimeType(name),
    unique: (wanted) => this.name(wanted),
  });
  readonly #plan: Plan;
  readonly #path: string;
  readonly #runtime: string;
  readonly #constants = new Map<string, string>();

  constructor(plan: Plan, path: string, ownNames: readonly string[] = []) {
    super(ownNames);
    this.#plan = plan;
    this.#path = path;
    this.#runtime = plan.hasRelay ? this.specifier(join(plan.out, relayPath)) : runtimeModule;
  }

  /** The local name of an export of `mcpgen/runtime`, such as `decode`. */
  runtime(exported: string): string {
    return this.import(this.#runtime, exported);
  }

  runtimeType(exported: string): string {
    return this.importType(this.#runtime, exported);
  }

  specifier(file: string): string {
    const { out, target } = this.#plan;
    const way = relativePath(dirname(join(out, this.#path)), file).replace(/^(?!\.\.\/)/, "./");
    return target.importsSource ? way : way.replace(/\.([cm]?)tsx?$/, ".$1js");
  }

  value({ file, exported, name }: Export): string {
    return this.import(this.specifier(file), exported, name);
  }

  type({ file, exported, name, assigned }: Export): string {
    const local = this.importType(this.specifier(file), exported, name);
    return assigned ? `InstanceType<typeof ${local}>` : local;
  }

  /** A new identifier for what a maker makes: `db` for a provider of `Db`. */
  nameFor(maker: Maker): string {
    const { typeName, source } = maker;
    const wanted = this.#plan.keys.get(maker) ?? camelCase(typeName ?? source.name);
    return this.name(wanted === source.name ? `${wanted}Value` : wanted);
  }

  /** The name of a top-level constant with this value, which is declared on first use. */
  constant(wanted: string, type: string, code: string): string {
    return this.#constants.getOrInsertComputed(code, () => {
      const name = this.name(wanted);
      this.add(`const ${name}: ${type} = ${code};`);
      return name;
    });
  }

  /** Adds code that uses codecs, after the constants that those refer to. */
  addWithCodecs(code: string): void {
    for (const statement of [this.codecs.declarations(), code]) if (statement) this.add(statement);
  }

  finish(source?: string): GeneratedFile {
    const from = source ? ` from ${commentText(relativePath(this.#plan.root, source))}` : "";
    const header = `${generatedMark}${from}. Do not edit: run \`mcpgen build\`.`;
    return { path: this.#path, text: this.print(header) };
  }
}

export function emitRelay(plan: Plan): GeneratedFile {
  const file = new OutputFile(plan, relayPath);
  file.add(`// Node would look the package up again for each service file, which slows the start.
    export * from "${runtimeModule}";`);
  return file.finish();
}
