// Prints a recipe for each variable, instance and provider, after those that it needs.
import { camelCase } from "../model/naming.ts";
import { isList } from "../model/shape-queries.ts";
import { isGiven, isPerCall, isSupplied, type Maker, type Need } from "../model/wiring.ts";
import { supplyCode } from "./calls.ts";
import type { OutputFile } from "./output-file.ts";
import type { Plan } from "./plan.ts";
import { literal } from "./printer.ts";

/** What is passed for a parameter, and the recipe that this comes from. */
interface Passed {
  readonly code: string;
  readonly recipe?: string | undefined;
}

/** Gives the name of each maker's recipe. */
export function emitRecipes(file: OutputFile, plan: Plan): ReadonlyMap<Maker, string> {
  const recipes = new Map<Maker, string>();
  const variables = new Map<string, string>();
  const statements: string[] = [];
  const declare = (name: string, code: string): string => {
    statements.push(`const ${name} = ${code};`);
    return name;
  };

  const pass = (need: Need): Passed => {
    const { from } = need;
    if (from.kind === "nowhere" || !isSupplied(need)) return { code: "undefined" };
    if (from.kind === "env") {
      const { tag, value } = from;
      const read = file.runtime(value.presence === "required" ? "env" : "optionalEnv");
      const list = isList(value.shape) ? ", { list: true }" : "";
      const code = `${read}(${literal(tag.value)}, ${file.codecs.decoder(value.shape)}${list})`;
      const wanted = camelCase(tag.value.toLowerCase().replaceAll("_", " ").trim());
      const recipe = variables.getOrInsertComputed(code, () => declare(file.name(wanted), code));
      return { code: recipe, recipe };
    }
    if (from.kind !== "maker") return { code: supplyCode(recipes, { kind: from.kind }) };
    const recipe = recipes.get(from.maker);
    const perCall =
      isPerCall(from.maker) && supplyCode(recipes, { kind: "provided", maker: from.maker });
    return { code: perCall || `${recipe}`, recipe };
  };

  for (const maker of plan.order) {
    const key = plan.keys.get(maker);
    const code = isGiven(maker)
      ? `${file.runtime("given")}<${file.type(maker.source)}>(${literal(key ?? "")})`
      : recipeCode(file, maker, key, maker.needs.map(pass));
    recipes.set(maker, declare(file.nameFor(maker), code));
  }
  file.addWithCodecs(statements.join("\n"));
  return recipes;
}

function recipeCode(
  file: OutputFile,
  maker: Maker,
  key: string | undefined,
  passed: readonly Passed[],
): string {
  const needs = [...new Set(passed.flatMap(({ recipe }) => recipe ?? []))].join(", ");
  const given = passed.map(({ code }) => code);
  while (given.at(-1) === "undefined") given.pop();
  let make = `${maker.kind === "class" ? "new " : ""}${file.value(maker.source)}(${given.join(", ")})`;
  if (isPerCall(maker)) {
    const prefix = given.some((code) => code.startsWith("await ")) ? "async " : "";
    make = `${prefix}(call: ${file.runtimeType("Invocation")}) => ${make}`;
  }
  const start = key
    ? `${file.runtime("service")}(${literal(key)}, `
    : `${file.runtime("provide")}(`;
  return `${start}[${needs}], (${needs}) => ${make})`;
}
