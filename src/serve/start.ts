import type { Operations } from "../runtime/operations.ts";
import { constructApplication, type StartOptions } from "./application.ts";
import type { Definition, ToolsOf } from "./definition.ts";
import { GeneratedServer } from "./generated-server.ts";
import type { Server } from "./server.ts";
import { readSettings } from "./settings/resolve.ts";

/** The body of a generated `createServer`. */
export async function startServer<Groups extends Operations>(
  definition: Definition<Groups>,
  options: StartOptions = {},
): Promise<Server<ToolsOf<Groups>>> {
  const application = await constructApplication(definition, options);
  try {
    const settings = await readSettings(application.options, process.env, application.variables);
    return new GeneratedServer(application, settings) as Server as Server<ToolsOf<Groups>>;
  } catch (error) {
    await application.disposables.disposeAsync();
    throw error;
  }
}
