// Prints `server.ts`, which wires the classes, and `main.ts`, which runs it.
import { join } from "node:path";
import { generatedFormat } from "../../runtime/codecs/format.ts";
import type { GeneratedFile } from "../model/compilation.ts";
import { makersOf, type Server, type Target } from "../model/server.ts";
import { isGiven } from "../model/wiring.ts";
import { serverTypes } from "./declared.ts";
import { OutputFile } from "./output-file.ts";
import type { Plan } from "./plan.ts";
import { key, literal, objectOf } from "./printer.ts";
import { serviceExport, servicePath } from "./service.ts";
import { emitRecipes } from "./wiring.ts";

const ownNames = ["Services", "definition", "createServer", "options", "call", "__filename"];

export function emitServer({ config, options }: Server, plan: Plan): GeneratedFile {
  const file = new OutputFile(plan, "server.ts", ownNames);
  if (plan.target.format === "commonjs" && !plan.target.hasNodeTypes) {
    file.add("declare const __filename: string;");
  }
  const fields = [...plan.keys].map(
    ([maker, name]) =>
      `readonly ${key(name)}${isGiven(maker) ? "" : "?"}: ${file.type(maker.makes ?? maker.source)};`,
  );
  const services =
    fields.length > 0
      ? `interface Services {\n${fields.join("\n")}}`
      : "type Services = Record<string, never>;";
  file.add(`/** Instances to use as they are. They are never disposed. */\nexport ${services}`);

  const recipes = emitRecipes(file, plan);
  const functions = plan.groups.map((group) =>
    file.import(file.specifier(join(plan.out, servicePath(group))), serviceExport(group)),
  );
  const operations = plan.groups.map((group, index) => {
    const needs = makersOf(group.operations).map((maker) => recipes.get(maker));
    return `${file.runtime("provide")}([${needs.join(", ")}], ${functions[index]})`;
  });
  const definition = objectOf(
    [
      ["format", literal(generatedFormat)],
      ["origin", originOf(plan.target)],
      ["name", config.name ? literal(config.name) : undefined],
      ["instructions", config.instructions ? literal(config.instructions) : undefined],
      ["options", options[0] && recipes.get(options[0])],
      ["operations", `[${operations.join(", ")}]`],
    ],
    "tall",
  );
  const types = plan.target.needsTypes ? serverTypes(file, functions) : undefined;
  const annotation = (type?: string): string => (type ? `: ${type}` : "");
  file.add(
    `export const definition${annotation(types?.definition)} = ${file.runtime("defineServer")}(${definition});`,
  );

  const mark = plan.order.some(isGiven) ? "" : "?";
  const type = `${file.runtimeType("ServerOptions")} & { readonly services${mark}: Services }`;
  file.add(`export function createServer(options${mark}: ${type})${annotation(types?.server)} {
    return ${file.runtime("startServer")}(definition, options);
  }`);
  return file.finish();
}

function originOf({ format, hasNodeTypes }: Target): string {
  if (format === "commonjs") return "__filename";
  return hasNodeTypes
    ? "import.meta.filename"
    : "(import.meta as ImportMeta & { filename: string }).filename";
}

export function emitMain(plan: Plan): GeneratedFile {
  const file = new OutputFile(plan, "main.ts");
  const server = literal(file.specifier(join(plan.out, "server.ts")));
  file.add(
    `${file.import("mcpgen/main", "runMain")}({ format: ${generatedFormat}, load: () => import(${server}) });`,
  );
  return file.finish();
}
