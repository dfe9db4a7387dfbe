import { StartupError } from "../../runtime/errors.ts";
import { variableOf, type Settings } from "./table.ts";

export interface BearerKey {
  readonly key: string;
  /** The variable that it stands for in messages. */
  readonly env: string;
  readonly id: string;
  readonly scopes: readonly string[];
}

/** The keys that the settings name. One that is missing stops start-up, not the first request. */
export function readKeys({ apiKey, auth, scopes }: Settings): BearerKey[] {
  if (apiKey && auth === "none") {
    throw new StartupError('apiKey is set, but auth is "none". Remove one of them.');
  }
  const keys = apiKey ? [{ key: apiKey, env: variableOf("apiKey"), id: "api-key", scopes }] : [];
  const problems: string[] = [];
  for (const { id, env, scopes = [] } of typeof auth === "object" ? (auth.keys ?? []) : []) {
    const key = process.env[env]?.trim();
    const other = keys.find((each) => each.key === key);
    if (!key) problems.push(`The environment variable ${env}, the key of ${id}, is not set.`);
    else if (other) problems.push(`${id} and ${other.id} have the same key.`);
    else keys.push({ key, env, id, scopes });
  }
  if (problems.length > 0) throw new StartupError(problems.join("\n"));
  return keys;
}
