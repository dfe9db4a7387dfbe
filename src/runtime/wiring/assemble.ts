import { decodeValue } from "../codecs/run.ts";
import { messageOf, stackOf, StartupError } from "../errors.ts";
import type { Secrets } from "../secrets.ts";
import { adopt, exempt } from "./disposal.ts";
import type { Made, Recipe, Variable } from "./recipes.ts";

export interface Ingredients {
  readonly environment: Readonly<Record<string, string | undefined>>;
  readonly services: Readonly<Record<string, unknown>>;
  /** Receives each `@env` value. */
  readonly secrets: Secrets;
}

export interface Assembly {
  /** One for each root. */
  readonly values: readonly unknown[];
  /** The names of the variables that were read. */
  readonly variables: ReadonlySet<string>;
  readonly disposables: AsyncDisposableStack;
}

/** Makes the roots and all that they need, each once. Nothing is made if any input is missing. */
export async function assemble(
  roots: readonly Recipe[],
  ingredients: Ingredients,
): Promise<Assembly> {
  const values = gatherInputs(roots, ingredients);
  const variables = new Set(
    values.keys().flatMap((input) => ("name" in input ? [input.name] : [])),
  );
  const disposables = new AsyncDisposableStack();

  async function make(recipe: Recipe): Promise<unknown> {
    if (values.has(recipe) || recipe.kind === "variable") return values.get(recipe);
    const value = await recipe.make?.(...((await makeAll(recipe.needs)) as never[]));
    adopt(disposables, value);
    values.set(recipe, value);
    return value;
  }

  // One at a time, so that the order of construction, and so of disposal, is the order written.
  function makeAll(recipes: readonly Recipe[]): Promise<unknown[]> {
    return Array.fromAsync(recipes, make);
  }

  try {
    return { values: await makeAll(roots), variables, disposables };
  } catch (thrown) {
    const reasons = [stackOf(thrown)];
    await disposables.disposeAsync().catch((failure: unknown) => {
      reasons.push(`Disposing what was already made failed too: ${messageOf(failure)}`);
    });
    const reason = ingredients.secrets.redactException(reasons.join("\n"));
    throw new StartupError(`A constructor or provider failed: ${reason}`);
  }
}

/** Whether making this takes any instance from `services`. */
export function needsGiven(root: Recipe, services: Ingredients["services"]): boolean {
  return allNeededBy([root]).some((made) => givenFor(made, services) !== undefined);
}

/** The keys that `services` may have. */
export function serviceKeys(roots: readonly Recipe[]): string[] {
  return allNeededBy(roots).flatMap(({ key }) => key ?? []);
}

function allNeededBy(roots: readonly Recipe[]): Made[] {
  const needed = new Set(roots);
  for (const recipe of needed) {
    if (recipe.kind === "made") for (const need of recipe.needs) needed.add(need);
  }
  return [...needed].filter((recipe) => recipe.kind === "made");
}

function givenFor({ key }: Made, services: Ingredients["services"]): unknown {
  return key !== undefined && Object.hasOwn(services, key) ? services[key] : undefined;
}

/** Reads the variables and takes the given services, with every problem in one error. */
function gatherInputs(roots: readonly Recipe[], ingredients: Ingredients): Map<Recipe, unknown> {
  const values = new Map<Recipe, unknown>();
  const problems = new Set<string>();
  const needed = new Set(roots);
  for (const recipe of needed) {
    if (recipe.kind === "variable") {
      values.set(recipe, readVariable(recipe, ingredients, problems));
      continue;
    }
    const instance = givenFor(recipe, ingredients.services);
    if (instance !== undefined) {
      exempt(instance);
      values.set(recipe, instance);
    } else if (recipe.make) {
      for (const need of recipe.needs) needed.add(need);
    } else {
      problems.add(`services.${recipe.key} is required, as mcpgen cannot construct it.`);
    }
  }
  if (problems.size > 0) throw new StartupError([...problems].join("\n"));
  return values;
}

function readVariable(
  { name, decoder, optional, list }: Variable,
  { environment, secrets }: Ingredients,
  problems: Set<string>,
): unknown {
  const text = environment[name];
  if (!text) {
    if (!optional) problems.add(`The environment variable ${name} is not set.`);
    return undefined;
  }
  const decoded = decodeValue(decoder, list ? splitList(text) : text);
  secrets.add(name, text);
  if (decoded.ok) {
    for (const part of stringsIn(decoded.value)) secrets.add(name, part);
    return decoded.value;
  }
  for (const { path, expected } of decoded.problems) {
    const place = path && ` at ${path}`;
    problems.add(`The environment variable ${name} is not valid${place}: expected ${expected}.`);
  }
  return undefined;
}

export function splitList(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** A list's items and an object's fields are secrets one by one, too. */
function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  const parts =
    value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
  return [...parts].flatMap(stringsIn);
}
