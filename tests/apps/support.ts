import { join } from "node:path";
import { errorOf } from "../support/clients.ts";
import { repository } from "../support/project.ts";

export const mainOf = (app) => join(repository, "generated", app, "main.ts");

export const exampleOf = (app, file) => join(repository, "fixtures/apps", app, file);

export async function toolNames(client) {
  const { tools } = await client.listTools();
  return tools.map(({ name }) => name).sort();
}

/** The structured result of a call that must succeed. */
export async function dataOf(client, name, args = {}) {
  const result = await client.call(name, args);
  if (result.isError) throw new Error(`${name} failed: ${result.content[0].text}`);
  return result.structuredContent;
}

/** The error code of a call, or `undefined` if it succeeds. */
export async function codeOf(client, name, args = {}) {
  return errorOf(await client.call(name, args))?.code;
}
