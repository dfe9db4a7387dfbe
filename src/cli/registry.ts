import type { AnyCommand } from "./command.ts";

export interface Entry {
  readonly summary: string;
  readonly load: () => Promise<{ default: AnyCommand }>;
}

/** In the order of `mcpgen --help`. Only the command that is run gets loaded. */
export const registry: ReadonlyMap<string, Entry> = new Map(
  Object.entries<Entry>({
    create: {
      summary: "Start a new project from a template",
      load: () => import("./commands/create.ts"),
    },
    init: {
      summary: "Add mcpgen to an existing project",
      load: () => import("./commands/init.ts"),
    },
    build: {
      summary: "Generate the server from the project's classes",
      load: () => import("./commands/build.ts"),
    },
    serve: {
      summary: "Build, then run the server from source",
      load: () => import("./commands/serve.ts"),
    },
    dev: {
      summary: "Run the server, and reload it on each edit",
      load: () => import("./commands/dev.ts"),
    },
    list: {
      summary: "Show the tools, with their modes and scopes",
      load: () => import("./commands/list.ts"),
    },
    call: {
      summary: "Call one tool",
      load: () => import("./commands/call.ts"),
    },
    status: {
      summary: "Start the server, and show its status",
      load: () => import("./commands/status.ts"),
    },
    validate: {
      summary: "Build, type-check and try the server with a real client",
      load: () => import("./commands/validate.ts"),
    },
    quality: {
      summary: "Report what to fix before shipping",
      load: () => import("./commands/quality.ts"),
    },
    diff: {
      summary: "Compare the server's surface with a git ref",
      load: () => import("./commands/diff.ts"),
    },
    install: {
      summary: "Add the server to a host's configuration",
      load: () => import("./commands/install.ts"),
    },
    bundle: {
      summary: "Make a server that runs with only Node",
      load: () => import("./commands/bundle.ts"),
    },
  }),
);
