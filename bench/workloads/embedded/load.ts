import type { Server } from "mcpgen";

/** The generated server, which exists only once this folder is part of a built project. */
export async function loadServer(): Promise<Server> {
  const { createServer } = await import(import.meta.resolve("../../generated/server.js"));
  return createServer({ auth: "none" });
}

export const address = { host: "127.0.0.1", port: Number(process.argv[3]) };
