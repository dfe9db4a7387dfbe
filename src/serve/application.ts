import type { Source } from "../runtime/entry.ts";
import { messageOf, StartupError } from "../runtime/errors.ts";
import type { Operations } from "../runtime/operations.ts";
import { Secrets } from "../runtime/secrets.ts";
import { assemble, needsGiven, serviceKeys } from "../runtime/wiring/assemble.ts";
import type { Definition } from "./definition.ts";
import type { ServerOptions } from "./settings/options.ts";
import { readText } from "./text-file.ts";

export interface StartOptions extends ServerOptions {
  readonly services?: object | undefined;
}

/** The user's code, constructed: its operations, and what it says of the server. */
export interface Application {
  readonly source: Source;
  readonly instructions: string | undefined;
  /** Settings from code, later over earlier. */
  readonly options: readonly ServerOptions[];
  readonly secrets: Secrets;
  /** The variables that it asked for, which may begin with `MCPGEN_` too. */
  readonly variables: ReadonlySet<string>;
  readonly disposables: AsyncDisposableStack;
}

export async function constructApplication(
  definition: Definition,
  { services = {}, ...passed }: StartOptions,
): Promise<Application> {
  const { origin, operations } = definition;
  const { name, version } = definition.package ?? readPackage(origin);
  const given = services as Readonly<Record<string, unknown>>;
  const roots = definition.options ? [...operations, definition.options] : operations;
  // A misspelt key would quietly construct the real thing in place of a test's double.
  for (const key of Object.keys(given)) {
    const keys = serviceKeys(roots);
    if (keys.includes(key)) continue;
    throw new StartupError(`services has no entry ${key}. It takes: ${keys.join(", ") || "none"}.`);
  }
  const secrets = new Secrets();
  const { values, variables, disposables } = await assemble(roots, {
    environment: process.env,
    services: given,
    secrets,
  });
  const provided = (values[operations.length] ?? {}) as ServerOptions;
  const groups = values.slice(0, operations.length) as Operations[];
  // Middleware adds up: passing one must not drop a provider's audit or guard.
  const middleware = [provided.middleware ?? [], passed.middleware ?? []].flat();
  return {
    source: {
      origin,
      groups,
      middleware,
      needsGiven: (group) =>
        operations.slice(group, group + 1).some((root) => needsGiven(root, given)),
    },
    instructions: definition.instructions,
    options: [{ name: definition.name ?? name, version }, provided, passed],
    secrets,
    variables,
    disposables,
  };
}

function readPackage(origin: string): NonNullable<Definition["package"]> {
  const url = process.getBuiltinModule("node:url").pathToFileURL(origin);
  const path = process.getBuiltinModule("node:module").findPackageJSON(url);
  if (!path?.endsWith("package.json")) return {};
  try {
    return JSON.parse(readText(path)) as NonNullable<Definition["package"]>;
  } catch (error) {
    throw new StartupError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}
